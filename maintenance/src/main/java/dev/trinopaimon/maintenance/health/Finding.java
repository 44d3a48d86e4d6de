package dev.trinopaimon.maintenance.health;

import java.util.Optional;

/**
 * @param remedy absent if no procedure helps; the detail then says what does
 */
public record Finding(Verdict verdict, String detail, Optional<Remedy> remedy) {}
