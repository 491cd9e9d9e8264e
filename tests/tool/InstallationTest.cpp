#include "support/Shell.h"

namespace tests {
namespace {

/// Installs, and then moves the installation to `moved/`.
class Installation : public testing::Test {
protected:
    void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
        GTEST_SKIP() << "programs without the sanitizer cannot load this build";
#endif
        ASSERT_EQ(
            runScript(folder, "'" CMAKE_COMMAND "' --install '" BUILD_DIR "' --prefix \"$PWD/first\" && mv first moved")
                .status,
            0);
    }

    TemporaryFolder folder;
};

TEST_F(Installation, TheToolFindsItsLibraryAndData) {
    const Outcome outcome =
        runScript(folder, "moved/bin/particletool check effects/lesson19.osgt && ldd moved/bin/particletool");
    EXPECT_THAT(outcome.out, testing::AllOf(testing::StartsWith("Lesson 19\n"), HasSubstr("moved/bin/../"),
                                            testing::Not(HasSubstr("libQt"))));
}

TEST_F(Installation, TheMinimalExampleBuildsAgainstIt) {
    const Outcome outcome = runScript(folder, "set -e; '" CMAKE_COMMAND "' -S '" SOURCE_DIR
                                              "/examples/minimal' -B b -DCMAKE_PREFIX_PATH=\"$PWD/moved\"\n"
                                              "'" CMAKE_COMMAND "' --build b; b/minimal --frames 3");
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("[23][0-9]{3} particles"));
}

TEST_F(Installation, TheLessonAnswersItsKeysInStockOsgViewer) {
    folder.write(
        "session.sh",
        R"sh(
        OSG_LIBRARY_PATH=$PWD/moved/)sh" LIBRARY_DIR
        R"sh( timeout 60 osgviewer --window 0 0 320 240 --clear-color 0,0,0 moved/share/*/effects/lesson19.osgt &
        xdotool mousemove 100 100
        # Pixels whose red is far above their green and blue, and those whose blue is far above their red.
        colors() { xwd -silent -root | tail -c $((320 * 240 * 4)) | od -An -v -tu1 -w4 |
            awk '$3 > 1.5 * $2 && $3 > 1.5 * $1 && $3 > 40 { red++ } $1 > 1.5 * $3 && $1 > 40 { blue++ } END { print red + 0, blue + 0 }'; }
        await() { for try in $(seq 60); do read -r red blue < <(colors); (($1)) && echo "$2" && return; sleep 0.2; done; }
        await 'red > 0 && blue > 0' rainbow
        xdotool key Return
        await 'red > 20 && blue == 0' red
        xdotool key --repeat 8 space
        await 'red == 0 && blue > 20' blue
        xdotool key Escape
        wait $!)sh");
    const Outcome outcome = runScript(folder, "xvfb-run -n 300 -a -s '-screen 0 320x240x24' bash session.sh");
    EXPECT_EQ(outcome.out, "rainbow\nred\nblue\n") << outcome.error;
    EXPECT_EQ(outcome.status, 0);
}

TEST_F(Installation, StockOsgConvFindsTheScriptPluginsByExtension) {
    folder.write("jet.PU", "system Jet { technique { emitter Point { } } }");
    const Outcome outcome =
        runScript(folder, "export OSG_LIBRARY_PATH=$PWD/moved/" LIBRARY_DIR
                          "\nosgconv jet.PU jet.osgb >&2 && osgconv moved/share/*/effects/snow.particle snow.osgb >&2\n"
                          "moved/bin/particletool check jet.osgb snow.osgb");
    EXPECT_EQ(outcome.out, "Jet\nSnow\n") << outcome.error;
}

} // namespace
} // namespace tests
