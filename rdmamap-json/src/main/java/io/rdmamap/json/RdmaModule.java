package io.rdmamap.json;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ResolvableSerializer;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.Answer;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
 * <p>A value has the keys that {@link RdmaJson} gives it, whatever the mapper's settings. It may be
 * in an {@code Optional} or in one of Guava's immutable collections, with no other module. No other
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
    context.addBeanSerializerModifier(new Optionals());
    context.addDeserializers(new Readers());
    context.addKeyDeserializers(
        (type, config, bean) -> Forms.covers(type.getRawClass()) ? new KeyReader(type) : null);
  }

  private static final class Readers extends Deserializers.Base {
    /** An optional comes here only if the mapper has no module for optionals. */
    @Override
    public @Nullable JsonDeserializer<?> findBeanDeserializer(
        JavaType type, DeserializationConfig config, BeanDescription bean) {
      return Forms.holdsValues(type) ? new Reader(type) : null;
    }

    @Override
    public @Nullable JsonDeserializer<?> findCollectionDeserializer(
        CollectionType type,
        DeserializationConfig config,
        BeanDescription bean,
        @Nullable TypeDeserializer itemTypes,
        @Nullable JsonDeserializer<?> items) {
      return ifGuavas(type);
    }

    @Override
    public @Nullable JsonDeserializer<?> findMapDeserializer(
        MapType type,
        DeserializationConfig config,
        BeanDescription bean,
        @Nullable KeyDeserializer keys,
        @Nullable TypeDeserializer itemTypes,
        @Nullable JsonDeserializer<?> items) {
      return itemTypes == null
              && (type.getKeyType().hasRawClass(String.class)
                  || Forms.holdsValues(type.getKeyType()))
          ? ifGuavas(type)
          : null;
    }

    /**
     * The library returns Guava's collections, so they end up in its users' records. A mapper that
     * writes the names of types asks for the list's own class.
     */
    private static @Nullable Reader ifGuavas(JavaType type) {
      boolean guavas =
          type.isTypeOrSubTypeOf(ImmutableList.class)
              || type.hasRawClass(ImmutableSet.class)
              || type.hasRawClass(ImmutableMap.class);
      return guavas && Forms.holdsValues(type) ? new Reader(type) : null;
    }
  }

  /** Writes an optional of a value, where the mapper has no module for optionals. */
  @SuppressWarnings("serial")
  private static final class Optionals extends BeanSerializerModifier {
    @Override
    public JsonSerializer<?> modifySerializer(
        SerializationConfig config, BeanDescription bean, JsonSerializer<?> usual) {
      JavaType type = bean.getType();
      if (!type.hasRawClass(Optional.class) || type.isReferenceType()) {
        return usual;
      } else if (Forms.holdsValues(type)) {
        return new Writer();
      }
      return type.containedTypeOrUnknown(0).isJavaLangObject() ? new AnyOptional(usual) : usual;
    }
  }

  /** In a map or a field of the type Object, only its content tells whose an optional is. */
  private static final class AnyOptional extends JsonSerializer<Object>
      implements ResolvableSerializer {
    private final JsonSerializer<Object> usual;

    @SuppressWarnings("unchecked") // It is given only what it was made for.
    AnyOptional(JsonSerializer<?> usual) {
      this.usual = (JsonSerializer<Object>) usual;
    }

    @Override
    public void resolve(SerializerProvider provider) throws JsonMappingException {
      if (usual instanceof ResolvableSerializer bean) {
        bean.resolve(provider);
      }
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      choose(value).serialize(value, out, provider);
    }

    @Override
    public void serializeWithType(
        Object value, JsonGenerator out, SerializerProvider provider, TypeSerializer types)
        throws IOException {
      choose(value).serializeWithType(value, out, provider, types);
    }

    private JsonSerializer<Object> choose(Object optional) {
      return ((Optional<?>) optional).filter(Forms::isValues).isPresent() ? new Writer() : usual;
    }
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
      if (value instanceof Answer<?> answer && !Forms.isValues(answer.value())) {
        out.writeStartObject();
        provider.defaultSerializeField("value", answer.value(), out);
        out.writeFieldName("problems");
        JsonText.write(answer.problems(), out);
        out.writeEndObject();
      } else {
        JsonText.write(value, out);
      }
    }

    @Override
    public boolean isEmpty(SerializerProvider provider, Object value) {
      return Optional.empty().equals(value);
    }
  }

  @SuppressWarnings("serial")
  private static final class Reader extends StdScalarDeserializer<Object> {
    private final JavaType type;

    Reader(JavaType type) {
      super(type);
      this.type = type;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      if (type.isCollectionLikeType()) {
        return collection(in, context);
      }
      JsonNode json = JsonText.read(in);
      JavaType value = type.containedTypeOrUnknown(0);
      if (type.hasRawClass(Answer.class) && !Forms.holdsValues(value)) {
        JavaType list = context.getTypeFactory().constructCollectionType(List.class, Problem.class);
        List<?> problems = (List<?>) read(json.path("problems"), list, context);
        return new Answer<>(
            context.readTreeAsValue(json.path("value"), value),
            problems.stream().map(Problem.class::cast).collect(toImmutableList()));
      }
      return read(json, type, context);
    }

    /** The mapper wrote the collection itself, by its own settings, so it reads the items. */
    private Object collection(JsonParser in, DeserializationContext context) throws IOException {
      JavaType list =
          context.getTypeFactory().constructCollectionType(ArrayList.class, type.getContentType());
      List<?> items =
          (List<?>) context.findContextualValueDeserializer(list, null).deserialize(in, context);
      if (items.contains(null)) {
        return context.reportInputMismatch(type, "expected a value, but found null");
      }
      return type.hasRawClass(ImmutableSet.class)
          ? ImmutableSet.copyOf(items)
          : ImmutableList.copyOf(items);
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
      return Field.mayBeNull(type) ? Field.read(NullNode.getInstance(), type) : null;
    }
  }

  /** For a map whose keys are values such as ports, which Jackson writes as their text. */
  private static final class KeyReader extends KeyDeserializer {
    private final JavaType type;

    KeyReader(JavaType type) {
      this.type = type;
    }

    @Override
    public Object deserializeKey(String key, DeserializationContext context) throws IOException {
      return read(TextNode.valueOf(key), type, context);
    }
  }

  private static Object read(JsonNode json, JavaType type, DeserializationContext context)
      throws IOException {
    try {
      return Field.read(json, type);
    } catch (RdmaException | IllegalArgumentException e) {
      return context.reportInputMismatch(type, "%s", e.getMessage());
    }
  }
}
