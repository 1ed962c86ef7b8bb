package io.freshet.connector.eventhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testkit.Fuzz;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KqlFuzzTest {
  private static final Set<String> FUNCTIONS = Set.of("parse");
  private static final Set<String> ENTITIES = Set.of("Orders", "Order lines", "Returns", "parse");
  private static final List<String> SAMPLES =
      List.of(
          "Orders | where Id in (Returns | project Id) | join kind=inner (['Order lines']) on Id",
          "let Orders = materialize(Orders | take 5); union withsource=T Ord*, Returns // Orders",
          "(T:(Id:long), since:datetime = datetime(2026-03-02)) { T | lookup parse() on Id | as X"
              + " }",
          "database('Other').table(\"Orders\") | union cluster('c').database('d').T,"
              + " materialized_view('Returns')",
          "print a = @'it''s', b = h\"\\\"\", c = ```Orders```, d = dynamic({\"k\": [1]}), e ="
              + " toscalar(Returns | count)",
          "macro-expand G as X (X.T | make-graph a --> b with Orders on Id, (Returns) on Id) |"
              + " union graph('G')",
          "let f = view () { search 'x' }; find in (Orders) where Id == 1; external_table(name)");

  @Test
  void anyTextGivesOnlyNamesThatTheDatabaseHas() {
    Fuzz.run(
        "KQL",
        300,
        mutator -> {
          KqlReferences.Found found =
              KqlReferences.in(mutator.text(mutator.oneOf(SAMPLES)), ENTITIES, FUNCTIONS);
          assertThat(found.names())
              .allMatch(name -> !name.database().isEmpty() || ENTITIES.contains(name.entity()));
          return found.unresolved().isEmpty();
        });
  }

  @Test
  void aQuotedNameStaysOneToken() {
    Fuzz.run(
        "KQL names",
        200,
        mutator -> {
          String name = mutator.text("Order lines");
          List<KqlTokens.Token> tokens = KqlTokens.of("[" + KqlTokens.literal(name) + "]");
          assertThat(tokens)
              .extracting(KqlTokens.Token::kind)
              .containsExactly(KqlTokens.Kind.QUOTED_NAME);
          return tokens.get(0).text().equals(name);
        });
  }
}
