<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules cover what it cannot decide. -->
<module name="Checker">
    <property name="charset" value="UTF-8" />
    <module name="FileTabCharacter" />
    <module name="NewlineAtEndOfFile" />

    <module name="TreeWalker">
        <module name="AvoidStarImport" />
        <module name="RedundantImport" />
        <module name="UnusedImports" />
        <module name="IllegalImport">
            <property name="regexp" value="true" />
            <property name="illegalPkgs" value="sun,org\.mockito,org\.testng,.*\.\$internal,.*\.shaded?" />
            <property name="illegalClasses" value="org\.junit\.jupiter\.api\.(Assertions|Disabled).*" />
        </module>

        <module name="ConstantName">
            <property name="format" value="^(log|[A-Z][A-Z0-9]*(_[A-Z0-9]+)*)$" />
        </module>
        <module name="LocalVariableName" />
        <module name="MemberName" />
        <module name="MethodName" />
        <module name="PackageName" />
        <module name="ParameterName" />
        <module name="RecordComponentName" />
        <module name="TypeName" />

        <module name="ArrayTypeStyle" />
        <module name="EmptyCatchBlock">
            <property name="exceptionVariableName" value="^(_|ignored|expected)$" />
        </module>
        <module name="EmptyStatement" />
        <module name="EqualsHashCode" />
        <module name="ModifierOrder" />
        <module name="MultipleVariableDeclarations" />
        <module name="NeedBraces" />
        <module name="OneStatementPerLine" />
        <module name="OneTopLevelClass" />
        <module name="SimplifyBooleanExpression" />
        <module name="StringLiteralEquality" />
        <module name="UpperEll" />
        <module name="MatchXpath">
            <property name="query" value="//TYPE/IDENT[@text='var']" />
            <message key="matchxpath.match" value="Write the type instead of var" />
        </module>
    </module>
</module>
