package io.freshet.connector.azure.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Entry;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlobFilesTest {
  @Test
  void listingsFollowTokensThroughEmptyPages() {
    Map<String, String> pages =
        Map.of(
            "", page("", "1"),
            "1", page("<Blob><Name>t/log/0010</Name><Properties/></Blob>", "2"),
            "2", page("", "3"),
            "3", page("<BlobPrefix><Name>t/log/_stats/</Name></BlobPrefix>", ""));
    try (LoopbackServer server =
        new LoopbackServer(
            request ->
                Reply.text(
                    200,
                    "application/xml",
                    pages.get(request.query().getOrDefault("marker", ""))))) {
      LakeFiles lake =
          Lakes.open(
              LakeAddress.parse(server.url() + "/account/lake/t"),
              server.connectionString(),
              SignIn.of(Map.of()));

      assertThat(lake.list("log", "0010"))
          .containsExactly(new Entry("0010", false), new Entry("_stats", true));
      assertThat(server.requests().get(0).query()).containsEntry("startFrom", "t/log/001");
      server.forgetRequests();
      assertThat(lake.isFolder("log")).isTrue();
      assertThat(server.requests()).hasSize(2);
    }
  }

  private static String page(String items, String next) {
    return "<EnumerationResults><Blobs>%s</Blobs><NextMarker>%s</NextMarker></EnumerationResults>"
        .formatted(items, next);
  }
}
