package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each runs in a new JVM, so that constants are made under the locale too. */
@Tag("slow")
class LocaleTest {
  @TempDir Path folder;

  @Test
  void everyCommandPrintsTheSameWithTurkishLettersAndArabicDigits() throws Exception {
    String expected = Commands.transcript();
    assertThat(expected).contains("list --simulate SRIOV_HOST gave 0");

    String script =
        "$JAVA -Duser.language=tr -Duser.extensions=u-nu-arab " + Commands.class.getName();
    // The first line is "i1" in capitals, which shows that the locale took effect.
    assertThat(Shell.run(folder, script).text()).isEqualTo("\u0130\u0661\n" + expected);
  }

  @Test
  void nameThatTheLocaleCannotSpellCostsOnlyItsDevice() throws Exception {
    try (FakeHost fake = FakeHost.builder().rxe("rxe0", "eth0").rxe("rxe1", "eth1").build()) {
      fake.exportTo(folder.resolve("host"));
    }
    // The shell spells the names, as this JVM may itself be unable to.
    String script =
        """
        e=$(printf '\\303\\251')
        mv host/sys/class/infiniband/{rxe1,r${e}seau}
        mv host/sys/class/net/{eth0,${e}th0}
        echo ${e}th0 | tee host/sys/class/infiniband/rxe0/{parent,ports/1/gid_attrs/ndevs/{0,1}} >/dev/null
        export LC_ALL=C
        $RDMAMAP capture --root host saved >&2 && $RDMAMAP list --root host --json
        """;
    Outcome outcome = Shell.run(folder, script);
    JsonNode list = outcome.json();
    assertThat(list.at("/devices/0/name").asText()).isEqualTo("rxe0");
    assertThat(list.at("/devices/0/ports/0/netdevs/0").asText()).isEqualTo("\u00e9th0");
    assertThat(list.at("/problems/0/message").asText()).contains("set LC_ALL=C.UTF-8");
    assertThat(outcome.err()).contains("set LC_ALL=C.UTF-8");

    list = Shell.run(folder, "LC_ALL=C.UTF-8 $RDMAMAP list --root host --json").json();
    assertThat(list.get("devices").findValuesAsText("name")).contains("r\u00e9seau");
    assertThat(list.get("problems")).isEmpty();
  }
}
