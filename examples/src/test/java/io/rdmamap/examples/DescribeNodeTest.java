package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rdmamap.RdmaHost;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.junit.WithFakeHost;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DescribeNodeTest {
  @Test
  void theDevicesHaveTheirUsualKeys() throws IOException {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      assertThat(DescribeNode.describe("gpu17", fake.host()))
          .startsWith("{\"name\":\"gpu17\",\"devices\":[{\"name\":\"mlx5_0\",\"nodeType\":\"CA\"");
    }
  }

  @Test
  @WithFakeHost
  void plainMapsNeedNoModule(RdmaHost host) throws IOException {
    ObjectMapper bare = new ObjectMapper();
    assertThat(bare.readTree(bare.writeValueAsString(DescribeNode.forAnyLibrary("gpu17", host))))
        .isEqualTo(bare.readTree(DescribeNode.describe("gpu17", host)));
  }
}
