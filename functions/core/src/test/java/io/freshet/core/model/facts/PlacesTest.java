package io.freshet.core.model.facts;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.LakeAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacesTest {
  private static final String ADLS = "abfss://lake@acme.dfs.core.windows.net/sales";
  private static final String ONE_LAKE =
      "https://onelake.dfs.fabric.microsoft.com/Analytics/Sales.Lakehouse";

  private static String place(String url) {
    return Places.of(LakeAddress.parse(url));
  }

  private static LakeConfig lake(String name, String url, String... aliases) {
    List<LakeAddress> others = Stream.of(aliases).map(LakeAddress::parse).toList();
    return new LakeConfig(
        name, LakeAddress.parse(url), others, List.of(), List.of(), null, null, null, false);
  }

  @Test
  void anAddressHasOnePlaceHoweverItIsWritten() {
    assertThat(
            Stream.of(
                    "https://acme.dfs.core.windows.net/lake/sales/",
                    "https://ACME.blob.core.windows.net/lake/sales",
                    "https://acme.privatelink.blob.core.windows.net/lake/sales")
                .map(PlacesTest::place))
        .containsOnly(place(ADLS));
    assertThat(
            Stream.of(
                    "abfss://ANALYTICS@onelake.dfs.fabric.microsoft.com/sales.lakehouse",
                    "https://westus-onelake.blob.fabric.microsoft.com/Analytics/Sales.Lakehouse")
                .map(PlacesTest::place))
        .containsOnly(place(ONE_LAKE));
  }

  @Test
  void otherAddressesHaveOtherPlaces() {
    assertThat(
            Stream.of(
                    ADLS,
                    ADLS.replace("sales", "Sales"),
                    ADLS.replace("acme", "other"),
                    ADLS.replace("lake@", "copy@"),
                    ADLS.replace("windows.net", "chinacloudapi.cn"),
                    ONE_LAKE,
                    ONE_LAKE.replace("Analytics", "Test"))
                .map(PlacesTest::place))
        .doesNotHaveDuplicates();
  }

  @Test
  void placesAreStoredAndSoNeverChange() {
    assertThat(List.of(place(ADLS), place(ONE_LAKE), Places.of(LakeAddress.folder("/data/sales"))))
        .containsExactly("b06962569ab3733a", "73c4ad04f361b5d3", "40f0f93cfc6e7587");
  }

  @Test
  void anAliasKeepsAPlaceUnlessAnotherLakeIsReadThere() {
    LakeConfig moved = lake("s", ONE_LAKE, ADLS);

    assertThat(Places.of(Config.of(List.of(moved)), Map.of()).idNow("s.dbo.v", place(ADLS)))
        .contains("s.dbo.v");
    assertThat(
            Places.of(Config.of(List.of(moved, lake("old", ADLS))), Map.of())
                .idNow("s.dbo.v", place(ADLS)))
        .contains("old.dbo.v");
  }
}
