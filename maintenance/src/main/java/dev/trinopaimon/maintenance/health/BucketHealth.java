package dev.trinopaimon.maintenance.health;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;

import static java.util.Comparator.comparing;

/**
 * @param findings most urgent first
 */
public record BucketHealth(BucketFigures figures, List<Finding> findings)
{
    public BucketHealth
    {
        findings = ImmutableList.sortedCopyOf(comparing(Finding::verdict), findings);
    }

    public Verdict verdict()
    {
        return findings.isEmpty() ? Verdict.HEALTHY : findings.getFirst().verdict();
    }

    /**
     * The remedy for the most urgent finding that has one.
     */
    public Optional<Remedy> remedy()
    {
        return findings.stream().flatMap(finding -> finding.remedy().stream()).findFirst();
    }
}
