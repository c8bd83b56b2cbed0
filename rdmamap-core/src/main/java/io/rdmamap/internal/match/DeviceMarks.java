package io.rdmamap.internal.match;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a device is known by from one look to the next. Names move between devices, so a name counts
 * only where the hardware does not disagree.
 *
 * @param guid the node GUID, unless it is unread or zero, as a VF's is at first
 * @param place where the device is on the bus; empty if a problem may have cost that
 * @param isAloneThere whether the place is exact enough to tell one device from the next
 * @param registration a value that lasts through a rename and not through a replug, if there is one
 */
public record DeviceMarks(
    String name,
    Optional<?> guid,
    Optional<?> place,
    boolean isAloneThere,
    Optional<?> registration) {
  private static final ImmutableList<Function<DeviceMarks, Optional<?>>> KEYS =
      ImmutableList.of(
          DeviceMarks::registration,
          marks -> Optional.of(List.of(marks.guid, marks.place, marks.name)),
          marks -> marks.guid.map(guid -> List.of(guid, marks.place)),
          marks -> marks.place.filter(p -> marks.isAloneThere).map(p -> List.of(marks.guid, p)),
          // A VF gets its GUID late, and a read of a GUID or a place can fail.
          marks -> Optional.of(marks.name));

  /** Finds each later device among the earlier ones. */
  public static <T> Pairing<T> match(List<T> earlier, List<T> later, Function<T, DeviceMarks> of) {
    return new Pairing<>(
        earlier,
        later,
        Lists.transform(KEYS, key -> key.compose(of)),
        (then, now) -> of.apply(then).contradicts(of.apply(now)));
  }

  /** The GUID also guards against a disk that gives a new folder an old one's inode. */
  private boolean contradicts(DeviceMarks other) {
    return differ(guid, other.guid)
        || differ(registration, other.registration)
        || ((registration.isEmpty() || other.registration.isEmpty()) && differ(place, other.place));
  }

  private static boolean differ(Optional<?> one, Optional<?> other) {
    return one.isPresent() && other.isPresent() && !one.equals(other);
  }
}
