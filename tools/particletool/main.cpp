#include "particletool/Commands.h"
#include "particletool/Wind.h"
#include "support/Installation.h"

#include <CLI/CLI.hpp>

#include <iostream>
#include <osgDB/FileNameUtils>

namespace {

using namespace particleTools;

constexpr int failed = 1;
constexpr int misused = 2;

/// CLI11's own range check lets NaN through.
std::string checkTime(const std::string& text) {
    double time = -1.0;
    return CLI::detail::lexical_cast(text, time) && time >= 0.0 && time <= 1e9
               ? ""
               : "it takes seconds from 0 to 1e9, not '" + text + "'";
}

/// CLI11 would read a number that starts with 0 as octal.
std::string asDecimal(std::string text) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos)
        throw CLI::ValidationError("it takes a whole number, not '" + text + "'");
    return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
}

/// Only a .csv file is accepted, so that a mistyped command cannot overwrite an effect.
std::string checkDump(const std::string& path) {
    return osgDB::getLowerCaseFileExtension(path) == "csv" ? "" : "it takes a .csv file, not '" + path + "'";
}

/// Adds the options that `run` and `render` share, and returns the one for the time.
CLI::Option* addPlayOptions(CLI::App& command, PlayOptions& options) {
    command
        .add_option(
            "FILE", options.file,
            "The file to play: an emitter config, an effect, a node, a scene, or an Ogre or Particle Universe script")
        ->required();
    CLI::Option* time =
        command.add_option("--time", options.time, "The time to simulate to, in seconds from the effect's start")
            ->check(checkTime)
            ->type_name("T");
    command
        .add_option_function<std::int64_t>(
            "--seed", [&](std::int64_t seed) { options.seed = static_cast<std::uint32_t>(seed); },
            "The random seed to use in place of the file's")
        ->transform(asDecimal)
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{0xFFFFFFFF}))
        ->type_name("N");
    command.add_option("--threads", options.threads, "The most threads to use; one per core by default")
        ->transform(asDecimal)
        ->check(CLI::Range(1, 256))
        ->type_name("N");
    command
        .add_option("--backend", options.backend,
                    "The back end that simulates the particles; the file's choice by default")
        ->check(CLI::IsMember({"cpu", "gpu", "auto"}));
    command
        .add_option("--system", options.system,
                    "Plays only the particle system of this name; 'particletool check' lists the names")
        ->type_name("NAME");
    command.add_option("--set", options.settings, "Sets one of the effect's parameters; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    command.add_flag("--seek", options.seek,
                     "Jumps to --time and replays as few steps as possible, instead of taking every step");
    command.add_option("--dump", options.dump, "Also writes a CSV file with one row for each living particle")
        ->check(checkDump)
        ->type_name("FILE.csv");
    return time;
}

int runCommand(int argc, char** argv) {
    CLI::App app("Runs, renders, checks and converts osgParticleLesson effects.", "particletool");
    app.set_version_flag("--version", PROJECT_VERSION);
    app.require_subcommand(1);
    app.footer("Installed files are found by name, as in:\n  particletool run effects/lesson19.osgt --time 1 --set "
               "slowdown=4\n"
               "Exit status: 0 done, 1 bad input or failure, 2 bad usage.");

    PlayOptions options;
    CLI::App* running = app.add_subcommand(
        "run", "Simulates an effect up to a time, and prints particle counts, positions and a hash as JSON");
    addPlayOptions(*running, options)->required();

    std::string output;
    RenderOptions pictures;
    CLI::App* rendering =
        app.add_subcommand("render", "Draws an effect as a picture, a sequence or an animation, without a window");
    options.time = -1.0;
    addPlayOptions(*rendering, options)
        ->description(
            "The time of the last picture, in seconds from the effect's start; the effect's previewTime by default");
    rendering
        ->add_option("-o,--output", pictures.output,
                     "The file to write: a .png picture, or a .webp animation of all the frames")
        ->required()
        ->type_name("OUT.png");
    rendering->add_option("--size", pictures.size, "The width and height of each picture, in pixels")
        ->capture_default_str()
        ->type_name("WxH");
    rendering
        ->add_option("--background", pictures.background,
                     "The background colour, as red, green and blue from 0 to 1; the effect's own by default")
        ->type_name("'R G B'");
    rendering
        ->add_option("--sun", pictures.sun,
                     "Adds a sky and a sun; the azimuth is in degrees clockwise from +Y, and the elevation in degrees "
                     "above the horizon")
        ->type_name("'AZIMUTH ELEVATION'");
    const auto addLength = [&](const char* name, std::optional<double>& length, double most, const char* help) {
        const auto take = [name, &length](double metres) {
            if (std::isnan(metres)) throw CLI::ValidationError(name, "it is not a number");
            length = metres;
        };
        return rendering->add_option_function<double>(name, take, help)->check(CLI::Range(0.0, most));
    };
    addLength("--ground", pictures.ground, 1e5, "Adds level ground this many metres below the effect")
        ->type_name("DEPTH");
    addLength("--sea", pictures.sea, 10.0,
              "Adds a sea with waves this many metres high, at the effect's level or in the ground's place")
        ->type_name("HEIGHT");
    rendering->add_option("--wind", pictures.wind, "The velocity of the wind, in metres a second")
        ->type_name("'X Y Z'");
    CLI::Option* windFile =
        rendering->add_option("--wind-file", pictures.windFile, "A wind field: GRIB, NetCDF or a saved one")
            ->excludes("--wind")
            ->type_name("FILE");
    rendering
        ->add_option("--at", pictures.place, "Where the effect is in that field: degrees, and metres above the sea")
        ->needs(windFile)
        ->type_name("'LATITUDE LONGITUDE HEIGHT'");
    rendering
        ->add_option("--velocity", pictures.velocity,
                     "Moves the effect and the camera at this velocity, in metres a second")
        ->type_name("'X Y Z'");
    rendering->add_option("--eye", pictures.eye, "The camera's position, in metres from the effect's origin")
        ->type_name("'X Y Z'");
    rendering
        ->add_option("--target", pictures.target,
                     "The point that the camera looks at, in metres from the effect's origin")
        ->type_name("'X Y Z'");
    rendering
        ->add_option("--fov", pictures.fieldOfView, "The camera's vertical field of view; the effect's own by default")
        ->type_name("DEGREES")
        ->check(CLI::Range(0.01, 170.0));
    CLI::Option* frames = rendering
                              ->add_option("--frames", pictures.frames,
                                           "The number of pictures, evenly spaced from --from to --time; PNG files are "
                                           "named OUT-0001.png and so on")
                              ->transform(asDecimal)
                              ->check(CLI::Range(1, 9999))
                              ->type_name("N");
    rendering
        ->add_option_function<double>(
            "--from", [&](double time) { pictures.from = time; },
            "The time of the first picture, in seconds; --time divided by --frames by default")
        ->check(checkTime)
        ->needs(frames)
        ->type_name("T");
    CLI::Option* sheet =
        rendering
            ->add_flag("--sheet", pictures.makesSheet, "Writes all the frames into one PNG file, as a contact sheet")
            ->needs(frames);
    rendering
        ->add_option(
            "--columns", pictures.columns,
            "The number of columns in the contact sheet; the sheet has about as many columns as rows by default")
        ->transform(asDecimal)
        ->check(CLI::Range(1, 9999))
        ->needs(sheet)
        ->type_name("N");

    std::vector<std::string> files;
    bool strict = false;
    CLI::App* checking =
        app.add_subcommand("check", "Prints the name of each particle system that loads, and any warnings and errors");
    checking->add_option("FILE", files, "The files to check")->required();
    checking->add_flag("--strict", strict,
                       "Also fails on warnings, and on a file whose particle systems osgDB cannot load by itself");

    CLI::App* converting = app.add_subcommand("convert", "Saves a file as .osgt, .osgb or .osgx");
    converting->add_option("IN", options.file, "The file to read")->required();
    converting->add_option("OUT", output, "The file to write")->required();
    converting->add_option("--system", options.system, "Converts only the particle system of this name")
        ->type_name("NAME");
    ConvertOptions form;
    converting->add_flag("--pack", form.packs,
                         "Embeds textures and models in the output, so that it works in any folder");
    converting->add_flag(
        "--node", form.makesNode,
        "Writes a node as the root of the output, for programs such as FlightGear that read only nodes");

    std::string place;
    double windTime = 0.0;
    CLI::App* sampling =
        app.add_subcommand("wind", "Prints the wind at one place of a field, in metres a second, as JSON");
    sampling->add_option("FILE", options.file, "The wind field: GRIB, NetCDF or a saved one")->required();
    sampling->add_option("--at", place, "Degrees, and metres above the sea; in a local grid, X, Y and the height")
        ->required()
        ->type_name("'LATITUDE LONGITUDE HEIGHT'");
    sampling->add_option("--time", windTime, "Seconds from the file's first time")->check(checkTime)->type_name("T");

    CLI::App* listing =
        app.add_subcommand("modules", "Prints the reference of all modules and their fields, as Markdown");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : misused;
    }
    if (*running) run(options);
    if (*rendering) render(options, pictures);
    if (*converting) convert(options.file, output, options.system, form);
    if (*sampling) printWind(options.file, place, windTime);
    if (*listing) printModules();
    if (*checking && !check(files, strict)) return failed;
    if (!std::cout.flush()) throw Failure("particletool: error: cannot write to standard output");
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        useInstallation(argv[0]);
        return runCommand(argc, argv);
    } catch (const Failure& failure) {
        std::cerr << failure.what() << '\n';
    } catch (const UsageError& error) {
        std::cerr << error.what() << "\nRun with --help for more information.\n";
        return misused;
    } catch (const std::exception& error) {
        std::cerr << "particletool: error: " << error.what() << '\n';
    }
    return failed;
}
