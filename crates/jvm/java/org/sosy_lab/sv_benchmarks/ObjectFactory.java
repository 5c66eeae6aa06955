package org.sosy_lab.sv_benchmarks;

/** Makes an object from inputs, for {@link Verifier#nondetObject}. */
public interface ObjectFactory<T> {
    T createObject();
}
