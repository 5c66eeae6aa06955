package allpaths.model;

// Threads, of which only one runs.

/** The main thread. Others can be made, but not started. */
class java_lang_Thread {
    private String name;
    private boolean interrupted;
    private long tid;
    private Runnable target;
    private boolean daemon;
    private ClassLoader contextClassLoader;
    private boolean hasOwnLoader;
    private Thread.UncaughtExceptionHandler uncaughtExceptionHandler;

    public java_lang_Thread() {
        this((Runnable) null);
    }

    public java_lang_Thread(Runnable target) {
        this(target, "Thread-" + Threads.unnamed++);
    }

    public java_lang_Thread(String name) {
        this(null, name);
    }

    public java_lang_Thread(Runnable target, String name) {
        this.target = target;
        this.name = java.util.Objects.requireNonNull(name);
        tid = 2 + Threads.made++;
    }

    public java_lang_Thread(ThreadGroup group, Runnable target, String name, long stackSize, boolean inherits) {
        this(target, name);
    }

    public static Thread currentThread() {
        if (Threads.main == null) {
            Threads.main = (java_lang_Thread) Engine.allocate(Thread.class);
            Threads.main.name = "main";
            Threads.main.tid = 1;
        }
        return (Thread) (Object) Threads.main;
    }

    static Thread currentCarrierThread() {
        return currentThread();
    }

    public void start() {
        throw Engine.unsupported("starting a second thread");
    }

    public void run() {
        if (target != null) {
            target.run();
        }
    }

    public final boolean isAlive() {
        return this == Threads.main;
    }

    public void interrupt() {
        interrupted = true;
    }

    public static boolean interrupted() {
        boolean was = Threads.main != null && Threads.main.interrupted;
        if (was) {
            Threads.main.interrupted = false;
        }
        return was;
    }

    public static void sleep(long milliseconds) throws InterruptedException {
        if (milliseconds < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        Clock.sleep(milliseconds);
        FileFacts.passTime();
    }

    public static void yield() {}

    public final boolean isDaemon() {
        return daemon;
    }

    public final void setDaemon(boolean isDaemon) {
        if (isAlive()) {
            throw new IllegalThreadStateException();
        }
        daemon = isDaemon;
    }

    public Thread.State getState() {
        return isAlive() ? Thread.State.RUNNABLE : Thread.State.NEW;
    }

    public final int getPriority() {
        throw Engine.unsupported("the priority of a thread");
    }

    public final ThreadGroup getThreadGroup() {
        throw Engine.unsupported("thread groups");
    }

    /** Without a handler of its own, a thread has its group for one. */
    public Thread.UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return uncaughtExceptionHandler != null ? uncaughtExceptionHandler : getThreadGroup();
    }

    public ClassLoader getContextClassLoader() {
        return hasOwnLoader ? contextClassLoader : Loaders.APP;
    }

    public void setContextClassLoader(ClassLoader loader) {
        contextClassLoader = loader;
        hasOwnLoader = true;
    }
}

final class Threads {
    static java_lang_Thread main;
    static int unnamed;
    static int made;

    private Threads() {}
}

/** {@code CompletableFuture} picks its executor at once, but needs it only for a task that runs on another thread. */
final class java_util_concurrent_ForkJoinPool {
    public static int getCommonPoolParallelism() {
        boolean isPicking = Engine.caller(0) == java.util.concurrent.CompletableFuture.class;
        return isPicking ? 1 : jdk_getCommonPoolParallelism();
    }

    private static native int jdk_getCommonPoolParallelism();

    static java.util.concurrent.ForkJoinPool asyncCommonPool() {
        return (java.util.concurrent.ForkJoinPool) Engine.allocate(java.util.concurrent.ForkJoinPool.class);
    }

    public void execute(Runnable task) {
        throw Engine.unsupported("starting a second thread");
    }

    static {
        Engine.unsupported("a pool of threads");
    }
}
