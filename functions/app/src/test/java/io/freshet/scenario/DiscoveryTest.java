package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiscoveryTest extends Rig {
  private TestTable create(String path) {
    return new TestTable(lake().resolve(path)).create(at("02-28 01:00"));
  }

  @Test
  void aLakehouseHoldsTablesWithAndWithoutASchema() {
    Stream.of(
            "Tables/classic",
            "Tables/dbo/a",
            "Tables/gold/v1.2",
            "Tables/dbo/tmp_x",
            "Files/copy",
            "Tables/dbo/a/inner")
        .forEach(this::create);
    start("    exclude: ['*.tmp_*']\n");
    pass();

    assertThat(ids()).containsExactly("sales.classic", A, "sales.gold.`v1.2`");
    assertThat(lakeCalls.take())
        .filteredOn(call -> call.startsWith("list") && !call.contains("_delta_log"))
        .containsExactlyInAnyOrder("list Tables ", "list Tables/dbo ", "list Tables/gold ");

    for (String path : List.of("Tables/dbo/tmp_x", "Files/copy", "Tables/dbo/a/inner")) {
      assertThat(
              post(TestEvents.adls("BlobCreated", "PutBlob", path + "/" + TestTable.commitFile(0)))
                  .path("ignored")
                  .asInt())
          .as(path)
          .isEqualTo(1);
    }
    assertThat(ids()).hasSize(3);
  }

  @Test
  void aPlainTreeIsSearchedButNotItsPartitions() {
    Stream.of("orders", "silver/crm/people", "raw/day=1/hidden").forEach(this::create);
    start("");
    pass();

    assertThat(ids()).containsExactly("sales.orders", "sales.silver.crm.people");
    assertThat(lakeCalls.take()).noneMatch(call -> call.startsWith("list raw/day=1"));
  }

  @Test
  void aNewTableIsFoundByItsEventOrWithinTheHour() {
    create("Tables/dbo/a");
    start("");
    pass();
    create("Tables/dbo/b");
    create("Tables/dbo/c");
    announce("b", 0);
    announce("imagined", 0);
    passAt("03-02 12:05");
    assertThat(ids()).containsExactly(A, B);

    passAt("03-02 13:00");
    assertThat(ids()).hasSize(3);
  }

  @Test
  void droppedAndRenamedTablesLeave() throws IOException {
    Stream.of("Tables/dbo/a", "Tables/dbo/b", "Tables/dbo/c", "Tables/old/d").forEach(this::create);
    start("");
    pass();

    table("a").drop();
    post(TestEvents.oneLake("FolderDeleted", "DeleteDirectory", "Tables/dbo/a"));
    Files.move(lake().resolve("Tables/old"), lake().resolve("Tables/new"));
    post(
        TestEvents.adls("DirectoryRenamed", "RenameDirectory", "Tables/new")
            .object(
                "data",
                new Fields()
                    .text("sourceUrl", "https://acme.dfs.core.windows.net/lake/sales/Tables/old")));
    post(TestEvents.adls("DirectoryDeleted", "DeleteDirectory", "Tables/dbo/c"));
    assertThat(ids()).containsExactly(B, "sales.dbo.c", "sales.new.d");

    table("b").drop();
    pass();
    assertThat(ids()).containsExactly("sales.dbo.c", "sales.new.d");
  }
}
