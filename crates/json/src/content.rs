//! Making a world, and the content that it is made from.

use serde_json::Value as Json;
use townsfolk::{Content, World, WorldDef};

use crate::convert::{Fields, unexpected, whole};
use crate::error::Result;
use crate::{CallError, Shape};

/// A world at its first midnight. `def` is an object with any of `content`, `seed` and `npcs`.
pub fn create(def: &Json) -> Result<World> {
    let mut fields = Fields::of(def)?;
    let [content, seed, npcs] = ["content", "seed", "npcs"].map(|name| fields.raw(name));
    fields.finish()?;

    let wide = whole(seed).or_else(|| seed.as_str()?.parse().ok());
    let seed = wide.or(seed.is_null().then_some(1));
    let mut world_def =
        WorldDef::seeded(seed.ok_or_else(|| unexpected("a whole `seed`", &def["seed"]))?);
    if !npcs.is_null() {
        let count = whole(npcs).and_then(|count| count.try_into().ok());
        world_def =
            world_def.npcs(count.ok_or_else(|| unexpected("a whole number of `npcs`", npcs))?);
    }
    let content = if content.is_null() { Content::village() } else { stacked(content)? };
    Ok(World::new(&content, world_def)?)
}

read! { |json, _world|
    Content: Shape::named("Content", || Shape::List(layer_shape().into())) => stacked(json)?;
}

fn layer_shape() -> Shape {
    let file = Shape::Text.or(Shape::List(Shape::Integer.into()));
    Shape::Either(vec![Shape::Null, Shape::Text, Shape::Map(file.into())])
}

/// The base game and then each mod.
fn stacked(json: &Json) -> Result<Content> {
    let layers =
        json.as_array().ok_or_else(|| unexpected("an array of layers of content", json))?;
    Ok(Content::from_layers(layers.iter().map(layer).collect::<Result<Vec<_>>>()?)?)
}

/// The built-in village for null, a folder for a string, and otherwise files by their names.
fn layer(json: &Json) -> Result<Vec<(String, String)>> {
    match json {
        Json::Null => {
            Ok(Content::village_files().map(|(name, text)| (name.into(), text.into())).collect())
        }
        Json::String(folder) => Ok(Content::folder_files(folder)?),
        Json::Object(files) => {
            let files = files
                .iter()
                .map(|(name, file)| Ok((name, bytes(file).map_err(|it| it.within(name))?)));
            Ok(Content::decode_files(files.collect::<Result<Vec<_>>>()?)?)
        }
        _ => Err(unexpected("a folder, an object of files or null", json)),
    }
}

fn bytes(file: &Json) -> Result<Vec<u8>> {
    let bytes = match file {
        Json::String(text) => Some(text.clone().into_bytes()),
        Json::Array(bytes) => bytes.iter().map(|byte| whole(byte)?.try_into().ok()).collect(),
        _ => None,
    };
    bytes.ok_or_else(|| CallError::invalid("a file must be a string, or an array of bytes"))
}
