//! C, C++ and C#, as a project outside this one would use them.

use std::fs;

use anyhow::{Result, ensure};

use super::Workplace;
use crate::dist;
use crate::programs::output;

/// It has no source of packages, since it needs none.
const NUGET: &str = "<configuration><packageSources><clear /></packageSources></configuration>";
const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net8.0</TargetFramework>
    <OutputType>Exe</OutputType>
    <UseAppHost>false</UseAppHost>
    <LangVersion>7.3</LangVersion>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <StartupObject>Tests</StartupObject>
  </PropertyGroup>
</Project>"#;

pub(super) fn header(place: &Workplace<'_>) -> Result<()> {
    fs::write(
        place.folder.join("uses.c"),
        "#include <townsfolk.h>\nTfTime month(void) { return 30 * TF_DAY; }\n",
    )?;
    let c = ["c99", "c17"].map(|standard| ("cc", "c", standard));
    let cpp = ["c++17", "c++20", "c++23"].map(|standard| ("c++", "c++", standard));
    for (compiler, language, standard) in c.into_iter().chain(cpp) {
        let flags = format!(
            "-x {language} -std={standard} -fsyntax-only -Wall -Wextra -pedantic -Werror uses.c -I"
        );
        output(
            place
                .command(compiler)
                .args(flags.split(' '))
                .arg(place.root.join("crates/ffi/include")),
        )?;
    }
    Ok(())
}

pub(super) fn cmake(place: &Workplace<'_>) -> Result<()> {
    dist::native(place.root, &place.build()?)?.unpack_in(&place.folder)?;
    let home = place.folder.join("townsfolk");
    output(place.command(home.join("bin/townsfolk")).args([
        "bake",
        "--days",
        "3.3",
        "--out",
        "village.world",
    ]))?;

    output(
        place
            .command("cmake")
            .args(["-S", "townsfolk/example", "-B", "by_cmake"])
            .env("CMAKE_PREFIX_PATH", &home),
    )?;
    output(place.command("cmake").args(["--build", "by_cmake"]))?;
    let story = output(
        place.command(place.folder.join("by_cmake/theft")).args(["village.world", "saved.world"]),
    )?;
    print!("{story}");

    let mut pkg_config = place.command("pkg-config");
    let flags = output(
        pkg_config
            .args(["--cflags", "--libs", "townsfolk"])
            .env("PKG_CONFIG_PATH", "townsfolk/lib/pkgconfig"),
    )?;
    output(
        place
            .command("cc")
            .args(["townsfolk/example/theft.c", "-o", "by_pkg_config"])
            .args(flags.split_whitespace()),
    )?;
    let mut program = place.command(place.folder.join("by_pkg_config"));
    let again = output(
        program.args(["village.world", "saved.world"]).env("LD_LIBRARY_PATH", home.join("lib")),
    )?;
    ensure!(story.contains("\nreloaded ") && story == again, "the two programs went differently");
    Ok(())
}

pub(super) fn dotnet(place: &Workplace<'_>) -> Result<()> {
    let (builds, ffi) = ([place.build()?], place.root.join("crates/ffi"));
    dist::unity(place.root, &builds)?.unpack_in(&place.folder)?;
    fs::copy(ffi.join("csharp/tests/Tests.cs"), place.folder.join("Tests.cs"))?;
    fs::write(place.folder.join("nuget.config"), NUGET)?;
    fs::write(place.folder.join("Game.csproj"), PROJECT)?;
    output(place.command(builds[0].folder.join("townsfolk")).args([
        "bake",
        "--days",
        "3.3",
        "--out",
        "village.world",
    ]))?;

    let dotnet = |args: &str| {
        let mut dotnet = place.command("dotnet");
        dotnet
            .args(args.split(' '))
            .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
            .env("DOTNET_NOLOGO", "1");
        dotnet.env(
            "LD_LIBRARY_PATH",
            place.folder.join("org.townsfolk.engine/Runtime/Plugins/x86_64"),
        );
        dotnet
    };
    output(&mut dotnet(
        "build --disable-build-servers -p:DefineConstants=TOWNSFOLK_STATIC --output static",
    ))?;
    let assembly = fs::read(place.folder.join("static/Game.dll"))?;
    ensure!(
        assembly.windows(10).any(|bytes| bytes == b"__Internal"),
        "a static build does not import from __Internal"
    );
    output(&mut dotnet("build --disable-build-servers --configuration Release --output shared"))?;
    print!("{}", output(dotnet("shared/Game.dll village.world").arg(ffi.join("outpost")))?);
    Ok(())
}
