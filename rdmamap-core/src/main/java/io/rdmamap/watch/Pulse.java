package io.rdmamap.watch;

import static java.util.Objects.requireNonNullElse;

import io.rdmamap.device.PortState;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.Values;
import java.util.HashMap;
import java.util.Map;

/** The little that a turn reads of a device, by port number. */
record Pulse(Map<Integer, PortState> states, Map<Integer, Losses> losses) {
  /** Reads every port's state, and these counts again. */
  static Pulse read(Devices look, String name, Map<Integer, Losses> earlier) {
    Pulse pulse = new Pulse(new HashMap<>(), new HashMap<>());
    DeviceDir device = look.find(name);
    if (device != null) {
      // A device of one port is watched only if the filter keeps that port.
      var ports = device.ports().size() > 1 ? device.keptPorts() : device.ports();
      ports.forEach(
          (id, port) -> {
            // The count comes first, so that a loss in it shows in the state unless it is over.
            Losses losses = earlier.get(id.number());
            if (losses != null) {
              pulse.losses.put(id.number(), losses.readAgain(port, look.sysfs()));
            }
            PortState state = port.parse("state", Values::portState);
            pulse.states.put(id.number(), requireNonNullElse(state, PortState.UNKNOWN));
          });
    }
    return pulse;
  }
}
