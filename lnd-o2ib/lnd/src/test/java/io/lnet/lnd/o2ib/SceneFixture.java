package io.lnet.lnd.o2ib;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass with one loop and with four. */
@ParameterizedClass(name = "{0} loops")
@ValueSource(ints = {1, 4})
abstract class SceneFixture {
    static final int LARGE = 10_000;

    @Parameter
    int loops;

    Scene scene;

    @BeforeEach
    void openScene() {
        scene = new Scene(988, loops);
    }

    @AfterEach
    void closeScene() {
        scene.close();
    }
}
