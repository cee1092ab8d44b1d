//! Worlds and content as Bevy assets.

use std::io::Cursor;
use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, LoadContext};
use bevy_ecs::error::{BevyError, Result};
use bevy_reflect::TypePath;
use townsfolk::{Content, ContentError, FormatError, World};

/// Lets the `AssetServer` load a [`BakedWorld`] and a [`ContentLayer`]. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TownsfolkAssetsPlugin;

/// A `.world` file. One that is not a world file fails to load.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct BakedWorld(Arc<[u8]>);

/// The content of a base game or of a mod.
///
/// The web cannot list a folder, so this is loaded from a `.content` file that does. Each line is the path of one file,
/// from the list's own folder. A line that is empty or starts with `#` is left out.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ContentLayer(Vec<(String, String)>);

#[derive(TypePath)]
struct WorldLoader;

#[derive(TypePath)]
struct ContentLoader;

impl Plugin for TownsfolkAssetsPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<BakedWorld>().register_asset_loader(WorldLoader);
        app.init_asset::<ContentLayer>().register_asset_loader(ContentLoader);
    }
}

impl BakedWorld {
    /// The world, as it was baked. It shares the asset's bytes, and decodes each mind when that is first needed.
    pub fn open(&self) -> Result<World, FormatError> {
        World::open(Cursor::new(Arc::clone(&self.0)))
    }
}

impl ContentLayer {
    /// The content of a base game, with each mod laid over it in turn.
    pub fn stack<'a>(layers: impl IntoIterator<Item = &'a Self>) -> Result<Content, ContentError> {
        Content::from_layers(
            layers.into_iter().map(|layer| layer.0.iter().map(|(name, text)| (name, text))),
        )
    }
}

impl AssetLoader for WorldLoader {
    type Asset = BakedWorld;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<BakedWorld> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let baked = BakedWorld(bytes.into());
        baked.open()?;
        Ok(baked)
    }

    fn extensions(&self) -> &[&str] {
        &["world"]
    }
}

impl AssetLoader for ContentLoader {
    type Asset = ContentLayer;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ContentLayer> {
        let (mut list, mut files) = (Vec::new(), Vec::new());
        reader.read_to_end(&mut list).await?;
        let list = String::from_utf8(list).map_err(|_| "the list of files is not UTF-8")?;
        let lines = list.trim_start_matches('\u{feff}').lines().map(str::trim);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let path = context.path().resolve_embed_str(&line.replace('\\', "/"))?;
            files.push((path.path().to_owned(), context.read_asset_bytes(path).await?));
        }
        Ok(ContentLayer(Content::decode_files(files)?))
    }

    fn extensions(&self) -> &[&str] {
        &["content"]
    }
}
