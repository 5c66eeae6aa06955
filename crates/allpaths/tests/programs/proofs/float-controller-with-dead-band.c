// expect: safe
// needs: generalising
// The temperature drifts by any amount within limits, so no state comes back. Its range does.
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    float temperature = 20.0f;

    for (;;) {
        float drift = allpaths_any(float);

        allpaths_assume(drift >= -0.25f && drift <= 0.25f);
        if (temperature < 19.0f)
            temperature += 0.5f;
        else if (temperature > 21.0f)
            temperature -= 0.5f;
        temperature += drift;
        assert(temperature >= 18.0f && temperature <= 22.0f);
    }
}
