package io.freshet.scenario;

import io.freshet.core.model.facts.Traits;
import io.freshet.simulated.SimulatedDatabricks;
import io.freshet.testkit.FaultyServer;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A revenue rollup over a plain view of a table that is also the lake's table a. */
abstract class DatabricksRig extends Rig {
  static final String NAME = "shop.gold.revenue";
  static final String ROLLUP = "dbx." + NAME;
  static final String PAID = "dbx.shop.silver.paid";

  final SimulatedDatabricks databricks = new SimulatedDatabricks();
  final FaultyServer databricksServer = new FaultyServer(databricks);
  final SimulatedDatabricks.Table orders =
      databricks.table("shop.silver.orders", TestEvents.ADLS_URL + "/Tables/dbo/a");
  final SimulatedDatabricks.Table paid = databricks.view("shop.silver.paid", "shop.silver.orders");
  final SimulatedDatabricks.Table rollup =
      databricks.materializedView(NAME, "p1", "shop.silver.paid");
  TestTable a;

  @Override
  String moreConfig() {
    return "platforms:\n  dbx: {type: databricks, url: '%s', catalogs: [shop]}\n"
        .formatted(databricksServer.url());
  }

  @BeforeEach
  void begin() {
    a = table("a");
    Traits.FEATURES.forEach(feature -> a.property(feature, "true"));
    a.create(at("03-02 08:00"));
    refresh("03-02 09:00", "ROW_BASED");
    start(moreConfig());
  }

  @AfterEach
  void stop() {
    databricksServer.close();
  }

  void refresh(String local, String technique, String... issues) {
    databricks.update("p1", at(local), "COMPLETED").flow(NAME, "COMPLETED", technique, issues);
  }
}
