package io.rdmamap.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Lets your own {@code ObjectMapper} write and read this library's values, wherever they are in
 * your objects.
 *
 * <pre>{@code
 * record Node(String name, List<RdmaDevice> devices) {}
 *
 * ObjectMapper mapper = new ObjectMapper().registerModule(new RdmaModule());
 * String text = mapper.writeValueAsString(new Node("gpu17", RdmaDevices.list()));
 * }</pre>
 *
 * <p>A value has the keys that {@link RdmaJson} gives it, whatever the mapper's settings. No other
 * type is affected. The limits on the size of the input are the mapper's own.
 */
public final class RdmaModule extends Module {
  /** Creates the module. */
  public RdmaModule() {}

  @Override
  public String getModuleName() {
    return "rdmamap";
  }

  @Override
  public Version version() {
    return Version.unknownVersion();
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            return Forms.covers(type.getRawClass()) ? new Writer() : null;
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription bean) {
            return Forms.covers(type.getRawClass()) ? new Reader(type) : null;
          }
        });
    context.addKeyDeserializers(
        (type, config, bean) -> Forms.covers(type.getRawClass()) ? new KeyReader(type) : null);
  }

  /** As a scalar, a value keeps its keys even where the mapper adds the names of types. */
  @SuppressWarnings("serial")
  private static final class Writer extends StdScalarSerializer<Object> {
    Writer() {
      super(Object.class);
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      JsonText.write(value, out);
    }
  }

  @SuppressWarnings("serial")
  private static final class Reader extends StdScalarDeserializer<Object> {
    Reader(JavaType type) {
      super(type);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return read(context.readTree(in), handledType(), context);
    }
  }

  /** For a map whose keys are values such as ports, which Jackson writes as their text. */
  private static final class KeyReader extends KeyDeserializer {
    private final Class<?> type;

    KeyReader(JavaType type) {
      this.type = type.getRawClass();
    }

    @Override
    public Object deserializeKey(String key, DeserializationContext context) throws IOException {
      return read(TextNode.valueOf(key), type, context);
    }
  }

  private static Object read(JsonNode json, Class<?> type, DeserializationContext context)
      throws IOException {
    try {
      return Field.read(json, type);
    } catch (RdmaException | IllegalArgumentException e) {
      return context.reportInputMismatch(type, "%s", e.getMessage());
    }
  }
}
