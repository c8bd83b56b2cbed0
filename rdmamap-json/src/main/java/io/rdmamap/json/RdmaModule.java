package io.rdmamap.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import io.rdmamap.json.internal.Codec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Teaches an {@code ObjectMapper} this library's values, with the keys of {@link RdmaJson}. */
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
            Codec<?> codec = Codec.find(type.getRawClass());
            return codec == null
                ? null
                : new StdScalarSerializer<>(Object.class) {
                  @Override
                  public void serialize(Object value, JsonGenerator out, SerializerProvider unused)
                      throws IOException {
                    codec.writeAs(value).serialize(out, unused);
                  }
                };
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription bean) {
            Codec<?> codec = Codec.find(type.getRawClass());
            return codec == null
                ? null
                : new StdScalarDeserializer<Object>(type) {
                  @Override
                  public Object deserialize(JsonParser in, DeserializationContext context)
                      throws IOException {
                    return codec.read(context.readTree(in), type.getRawClass());
                  }
                };
          }
        });
  }
}
