package dev.trinopaimon.catalogs.rest.auth;

import java.util.Map;
import java.util.Optional;

/**
 * The parts of a request that a signature can cover.
 *
 * @param host with the port, if the catalog's address has one
 * @param path encoded, and beginning at {@code /v1}
 * @param query not encoded
 * @param dlfAction the name of the call in the API of Alibaba Cloud DLF
 */
public record OutgoingRequest(String method, String host, String path, Map<String, String> query, Optional<String> body, String dlfAction) {}
