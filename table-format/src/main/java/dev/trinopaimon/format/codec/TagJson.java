package dev.trinopaimon.format.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.Tag;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;

import static com.google.common.base.Preconditions.checkArgument;

public final class TagJson
{
    private static final String CREATE_TIME = "tagCreateTime";
    private static final String TIME_RETAINED = "tagTimeRetained";
    private static final int NANOS_SCALE = 9;

    private TagJson() {}

    public static Tag read(String name, String json)
    {
        JsonNode node = Json.parse(json);
        return new Tag(name, SnapshotJson.read(json), Json.optional(node, CREATE_TIME).map(TagJson::readTime), Json.optional(node, TIME_RETAINED).map(TagJson::readSeconds));
    }

    public static String write(Tag tag)
    {
        ObjectNode node = (ObjectNode) Json.parse(SnapshotJson.write(tag.snapshot()));
        tag.createTime().ifPresent(time -> node.putArray(CREATE_TIME)
                .add(time.getYear())
                .add(time.getMonthValue())
                .add(time.getDayOfMonth())
                .add(time.getHour())
                .add(time.getMinute())
                .add(time.getSecond())
                .add(time.getNano()));
        tag.retention().ifPresent(retention -> node.put(TIME_RETAINED, BigDecimal.valueOf(retention.toSeconds()).add(BigDecimal.valueOf(retention.toNanosPart(), NANOS_SCALE))));
        return node.toPrettyString();
    }

    private static LocalDateTime readTime(JsonNode node)
    {
        checkArgument(node.isArray() && node.size() >= 5, "'%s' is not a date and time", CREATE_TIME);
        // Seconds and nanoseconds are left out when they are zero
        return LocalDateTime.of(node.path(0).asInt(), node.path(1).asInt(), node.path(2).asInt(), node.path(3).asInt(), node.path(4).asInt(), node.path(5).asInt(), node.path(6).asInt());
    }

    private static Duration readSeconds(JsonNode node)
    {
        checkArgument(node.isNumber(), "'%s' is not a number", TIME_RETAINED);
        return Duration.ofMillis(Math.round(node.doubleValue() * 1000));
    }
}
