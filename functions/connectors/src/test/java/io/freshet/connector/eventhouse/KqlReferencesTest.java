package io.freshet.connector.eventhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KqlReferencesTest {
  private static final Set<String> ENTITIES =
      Set.of("Orders", "Orders2", "Status", "Odd name's", "View", "parse");

  private static KqlReferences.Found read(String kql) {
    return KqlReferences.in(kql.replace("\\n", "\n"), ENTITIES, Set.of("parse"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '^',
      emptyValue = "",
      textBlock =
          """
          Orders | join kind=inner Status on Id # Orders,Status
          Orders | lookup (Status | take 1) on Orders2 # Orders,Status
          Orders // | join Status\\n| where a == 'Status' and b == "x\\"Status" # Orders
          Orders | where p == @'c:\\' | union Status # Orders,Status
          Orders | extend t = ```\\nStatus | x``` # Orders
          ['Odd name\\'s'] | union ["Orders"] # Odd name's,Orders
          Orders | project Status, Orders2 | extend x = Status | summarize count(Status) by View # Orders
          Orders | where Id in (Status | project Id) and n > toscalar(Orders2) # Orders,Status,Orders2
          let Status = Orders; Status | take 1 # Orders
          let Orders = Orders | take 1; Orders # Orders
          (Orders:(*), Status:long = 1) { Orders | union View } # View
          let f = (Status:(Id:long)) { Status }; f(Orders) | union Status # Orders,Status
          () { let g = view () { let Orders = Status; Orders }; Orders2 } # Status,Orders2
          Orders | as Status | join Status on Id # Orders
          Orders | invoke parse() # Orders,parse
          Orders | evaluate ipv4_lookup(Status, ip, net) # Orders,Status
          Orders | make-graph a --> b with Status on View # Orders,Status
          Orders | make-graph a --> b with Status on Id, Orders2 on View # Orders,Status,Orders2
          Orders | make-graph a --> b with (Status) on Id, (Orders2 | take 1) on Id # Orders,Status,Orders2
          Orders | make-graph a --> b with table('Status') on Id, parse() on Id # Orders,Status,parse
          Orders | make-graph a --> b with_node_id=Status | graph-match (View)-->(Orders2) # Orders
          Orders | make-graph a --> b with Status on Id partitioned-by View (graph-match (a)) # Orders,Status
          Orders | as hint.materialized=true T | join T on Id # Orders
          Orders | join Status on Id, Orders2 # Orders,Status
          Orders | evaluate geo_polygon_lookup(Status, shape, x, y) # Orders,Status
          macro-expand isfuzzy=true Status as X (X.Orders2 | join Orders on Id) # Orders
          macro-expand Shops as Status (Status | take 1) | union Status # Status
          union withsource=Status Ord*, View # Orders,Orders2,View
          materialized_view('View', 5m) | union table("Orders") # View,Orders
          database('Other').Status | union database('Other').table('T') # Other.Status,Other.T
          datatable(Status:string)['Orders'] # ^^
          print Status = 1 # ^^
          orders # ^^
          """)
  void findsWhatIsRead(String kql, String expected) {
    assertThat(
            read(kql).names().stream()
                .map(
                    name ->
                        (name.database().isEmpty() ? "" : name.database() + ".") + name.entity())
                .collect(Collectors.joining(",")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '^',
      textBlock =
          """
          table(strcat('Or', 'ders')) | take 1 # table(...)
          cluster('far').database('D').Orders # cluster('far')
          external_table('Files') # external_table('Files')
          Gone | take 1 # Gone
          union database('D').Ord* # a pattern in the database D
          macro-expand Shops as X (X.Orders | count) # the entities of a macro-expand
          macro-expand Orders in Shops (Orders | count) # the entities of a macro-expand
          macro-expand kind=inner entity_group [database('D')] as X (X.T) # the entities of a macro-expand
          graph('Orders') | graph-match (a)-->(b) project a # graph('Orders')
          graph("G", snapshot="S") | graph-to-table nodes # graph('G')
          stored_query_result('Orders') | count # stored_query_result('Orders')
          database('D').graph('G') | graph-to-table nodes # graph('G')
          database('D').external_table('Files') # external_table('Files')
          print a = 1 | make-graph a --> a with Gone on a # Gone
          print a = 1 | make-graph a --> a with (Gone) on a # Gone
          print a = 1 | join kind=inner Gone on a # Gone
          externaldata(Id:long) ['https://example.com/ids.csv'] # the files of an externaldata
          evaluate sql_request('Server=s', 'select 1') # the answer to a sql_request
          search 'x' # the tables of a search
          """)
  void saysWhatItCannotResolve(String kql, String what) {
    assertThat(read(kql).unresolved()).containsExactly(what);
    assertThat(read(kql).names()).isEmpty();
  }

  @Test
  void anyNameSurvivesBeingQuoted() {
    String name = "a'] | drop \\";

    assertThat(KqlTokens.of("[" + KqlTokens.literal(name) + "]"))
        .extracting(KqlTokens.Token::text)
        .containsExactly(name);
  }

  @Test
  void deepNestingDoesNotOverflowTheStack() {
    assertThat(read("(".repeat(100_000) + "Orders").names()).hasSize(1);
  }
}
