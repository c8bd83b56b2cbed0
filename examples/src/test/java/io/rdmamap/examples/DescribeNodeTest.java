package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.testkit.FakeHost;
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
}
