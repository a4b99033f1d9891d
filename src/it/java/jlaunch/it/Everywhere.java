package jlaunch.it;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test on one node, across the cluster, and on kept proxies in both ways. A scheduler would add little. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Place.class,
        names = {"ONE_NODE", "SSH", "KEPT", "KEPT_WITH_JVM"})
@interface Everywhere {}
