// Written by allpaths, since its Verifier names this interface.
package org.sosy_lab.sv_benchmarks;

public interface ObjectFactory<T> {
    T createObject();
}
