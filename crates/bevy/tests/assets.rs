//! Worlds and content, loaded by Bevy's asset server.

use std::fs;
use std::path::Path;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{Asset, AssetPlugin, AssetServer, Assets, LoadState};
use townsfolk::{Content, World, WorldDef};
use townsfolk_bevy::{BakedWorld, ContentLayer, TownsfolkAssetsPlugin};

fn load<A: Asset + Clone>(folder: &Path, name: &'static str) -> Result<A, String> {
    let (mut app, file_path) = (App::new(), folder.display().to_string());
    let assets = AssetPlugin { file_path, ..AssetPlugin::default() };
    app.add_plugins((TaskPoolPlugin::default(), assets, TownsfolkAssetsPlugin));
    let handle = app.world().resource::<AssetServer>().load::<A>(name);
    loop {
        app.update();
        if let Some(asset) = app.world().resource::<Assets<A>>().get(&handle) {
            return Ok(asset.clone());
        }
        if let LoadState::Failed(error) = app.world().resource::<AssetServer>().load_state(&handle)
        {
            return Err(error.to_string());
        }
    }
}

#[test]
fn a_baked_world_loads_and_any_other_file_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    world.save(folder.path().join("town.world")).unwrap();
    fs::write(folder.path().join("notes.world"), "Some notes on the world, which are long enough.")
        .unwrap();

    let baked: BakedWorld = load(folder.path(), "town.world").unwrap();
    assert_eq!(baked.open().unwrap().state_hash(), world.state_hash());
    assert!(
        load::<BakedWorld>(folder.path(), "notes.world")
            .unwrap_err()
            .contains("not a townsfolk world file")
    );
}

#[test]
fn listed_files_are_the_content_that_their_folder_is() {
    let folder = tempfile::tempdir().unwrap();
    let (town, mut list) = (folder.path().join("town"), "\u{feff}# The village\r\n\r\n".to_owned());
    fs::create_dir(&town).unwrap();
    for (name, text) in Content::village_files() {
        fs::write(town.join(name), text).unwrap();
        list += &format!("town\\{name}\r\n");
    }
    fs::write(folder.path().join("town.content"), &list).unwrap();
    fs::write(folder.path().join("more.content"), list + "town/missing.toml").unwrap();

    let world = World::new(&Content::from_folder(&town).unwrap(), WorldDef::seeded(1)).unwrap();
    let layer: ContentLayer = load(folder.path(), "town.content").unwrap();
    assert!(world.is_made_from(&ContentLayer::stack([&layer]).unwrap()));
    assert!(
        load::<ContentLayer>(folder.path(), "more.content").unwrap_err().contains("missing.toml")
    );
}
