package io.rdmamap.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanSerializerFactory;
import com.fasterxml.jackson.databind.ser.Serializers;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.text.Decoder;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns values into text, and text into trees. */
final class JsonText {
  private static final int MAX_LENGTH = 64 << 20;
  private static final int MAX_TOKENS = 5_000_000;
  private static final String TOO_LONG = "the JSON is over the limit of 64 MiB";

  private static final ObjectMapper MAPPER =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .setSerializerFactory(
              BeanSerializerFactory.instance.withAdditionalSerializers(new ByForm()));

  private JsonText() {}

  /** Gives Jackson what a type's form makes of it. */
  private static final class ByForm extends Serializers.Base {
    @Override
    public @Nullable JsonSerializer<?> findSerializer(
        SerializationConfig config, JavaType type, BeanDescription bean) {
      Function<Object, ?> writer = Forms.writer(type.getRawClass());
      return writer == null
          ? null
          : new JsonSerializer<Object>() {
            @Override
            public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
                throws IOException {
              provider.defaultSerializeValue(writer.apply(value), out);
            }
          };
    }
  }

  /** Writes into another mapper's output, whose settings then change nothing. */
  static void write(Object value, JsonGenerator out) throws IOException {
    @SuppressWarnings("deprecation") // Its successor can only be set on a factory.
    JsonGenerator.Feature quotes = JsonGenerator.Feature.WRITE_NUMBERS_AS_STRINGS;
    if (!out.isEnabled(quotes)) {
      MAPPER.writeValue(out, value);
      return;
    }
    MAPPER.writeValue(out.disable(quotes), value);
    out.enable(quotes);
  }

  /** Reads one value from another mapper's input, whose settings then change nothing. */
  static JsonNode read(JsonParser in) throws IOException {
    return MAPPER.readTree(in);
  }

  /** Returns the value as the JDK's maps, lists, strings, numbers and booleans. */
  static Object toPlain(Object value) {
    try {
      return MAPPER.readValue(line(value), Object.class);
    } catch (JsonProcessingException e) {
      throw refusal(e);
    }
  }

  /** The reverse of {@link #toPlain}. Forms must not apply, as they take a long to be unsigned. */
  static JsonNode fromPlain(Object plain) {
    return Plain.MAPPER.valueToTree(plain);
  }

  private static final class Plain {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }

  /** Returns one line of ASCII. */
  static String line(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  /** Parses exactly one value. */
  static JsonNode parse(String text) {
    checkLength(text.length());
    // Files.readString keeps a byte-order mark.
    String bare = Decoder.withoutMarks(text);
    return parse(() -> MAPPER.createParser(bare));
  }

  /** Parses exactly one value, in any encoding that JSON allows. */
  static JsonNode parse(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_LENGTH + 1);
    checkLength(bytes.length);
    return parse(() -> MAPPER.createParser(bytes));
  }

  private interface Text {
    JsonParser open() throws IOException;
  }

  /**
   * A tree costs far more than its text, so tokens are counted first. Jackson can only from 2.18.
   */
  private static JsonNode parse(Text text) {
    try (JsonParser counter = text.open();
        JsonParser parser = text.open()) {
      int tokens = 0;
      while (counter.nextToken() != null) {
        if (++tokens > MAX_TOKENS) {
          throw new RdmaException("the JSON is over a limit: it has more than 5 million tokens");
        } else if (counter.getParsingContext().inRoot()) {
          break;
        }
      }
      return readOne(parser);
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  private static JsonNode readOne(JsonParser parser) throws IOException {
    JsonNode json = MAPPER.readTree(parser);
    if (json == null) {
      throw new RdmaException("the JSON is empty");
    } else if (parser.nextToken() != null) {
      throw new RdmaException(
          "the JSON has a second value" + at(parser.currentTokenLocation()) + "; give only one");
    }
    return json;
  }

  private static void checkLength(int length) {
    if (length > MAX_LENGTH) {
      throw new RdmaException(TOO_LONG);
    }
  }

  private static RdmaException refusal(IOException e) {
    if (e instanceof StreamConstraintsException limit) {
      String cause = limit.getOriginalMessage().replaceFirst(", from `.*`", "");
      return new RdmaException("the JSON is over a limit: " + cause, e);
    } else if (e instanceof JsonProcessingException bad) {
      if (bad.getOriginalMessage().startsWith("Unexpected end-of-input")) {
        return new RdmaException("the JSON is truncated" + at(bad.getLocation()), e);
      }
      // Jackson goes on to name its own settings, which a user cannot change.
      String cause =
          bad.getOriginalMessage().replaceFirst("(?s)(: enable `| \\(for | \\(not rec).*", "");
      return new RdmaException("this is not JSON" + at(bad.getLocation()) + ": " + cause, e);
    }
    return new RdmaException("this is not JSON: " + e.getMessage(), e);
  }

  private static String at(@Nullable JsonLocation place) {
    return place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
  }
}
