//! The app's addresses.

use dioxus::prelude::*;
use tessera_app::address::Segment;

use super::frame::NotFound;
use super::home::Home;
use super::open::Open;
use super::profile::Profile;
use crate::account::{LoginPage, RecoveryPage};
use crate::blocks::{Blocks, BlocksReplay, BlocksScores, OwnBlocksReplay};
use crate::gomoku::{
    Gomoku, GomokuGames, GomokuInvite, GomokuOnline, GomokuPlayer, GomokuPuzzle, GomokuPuzzles, GomokuRatings,
    GomokuReview, OwnGomokuReview,
};
use crate::library::{Library, Trash};
use crate::life::{FreeMode, LifeLab, LifeRecords, OwnReplay, Replay, UserRecords};
use crate::piano::{
    OwnPianoReplay, Piano, PianoAuthor, PianoEdit, PianoEditor, PianoGallery, PianoImport, PianoReplay, PianoScores,
    PianoShared, PianoSharedSkin, PianoSkinEdit, PianoSkinEditor, PianoSkinGallery, PianoSkins, PianoSong,
};
use crate::settings::Settings;

#[derive(Clone, Debug, PartialEq, Routable)]
pub enum Route {
    #[route("/")]
    Home {},
    #[route("/login")]
    LoginPage {},
    #[route("/recover")]
    RecoveryPage {},
    #[route("/library")]
    Library {},
    #[route("/library/trash")]
    Trash {},
    #[route("/settings")]
    Settings {},
    #[route("/profile")]
    Profile {},
    /// Where the system hands over files.
    #[route("/open")]
    Open {},
    #[route("/life")]
    FreeMode {},
    #[route("/life/lab")]
    LifeLab {},
    #[route("/life/records")]
    LifeRecords {},
    #[route("/life/records/:user")]
    UserRecords { user: Segment },
    #[route("/life/replay/:user/:name")]
    Replay { user: Segment, name: Segment },
    /// A guest's record, which has no author to name.
    #[route("/life/replay/:name")]
    OwnReplay { name: Segment },
    #[route("/blocks")]
    Blocks {},
    #[route("/blocks/scores")]
    BlocksScores {},
    #[route("/blocks/replay/:user/:name")]
    BlocksReplay { user: Segment, name: Segment },
    #[route("/blocks/replay/:name")]
    OwnBlocksReplay { name: Segment },
    #[route("/gomoku")]
    Gomoku {},
    #[route("/gomoku/online")]
    GomokuOnline {},
    #[route("/gomoku/online/:room")]
    GomokuInvite { room: Segment },
    #[route("/gomoku/ratings")]
    GomokuRatings {},
    #[route("/gomoku/ratings/:user")]
    GomokuPlayer { user: Segment },
    #[route("/gomoku/games")]
    GomokuGames {},
    #[route("/gomoku/review/:user/:name")]
    GomokuReview { user: Segment, name: Segment },
    #[route("/gomoku/review/:name")]
    OwnGomokuReview { name: Segment },
    #[route("/gomoku/puzzles")]
    GomokuPuzzles {},
    #[route("/gomoku/puzzles/:id")]
    GomokuPuzzle { id: Segment },
    #[route("/piano")]
    Piano {},
    #[route("/piano/play/:song")]
    PianoSong { song: Segment },
    #[route("/piano/scores/:song")]
    PianoScores { song: Segment },
    #[route("/piano/replay/:user/:name")]
    PianoReplay { user: Segment, name: Segment },
    #[route("/piano/replay/:name")]
    OwnPianoReplay { name: Segment },
    #[route("/piano/editor")]
    PianoEditor {},
    /// Puts a song into the editor, and goes there.
    #[route("/piano/editor/:song")]
    PianoEdit { song: Segment },
    #[route("/piano/import")]
    PianoImport {},
    #[route("/piano/gallery")]
    PianoGallery {},
    #[route("/piano/gallery/skins")]
    PianoSkinGallery {},
    #[route("/piano/songs/:user")]
    PianoAuthor { user: Segment },
    #[route("/piano/songs/:user/:name")]
    PianoShared { user: Segment, name: Segment },
    #[route("/piano/skins")]
    PianoSkins {},
    #[route("/piano/skins/:user/:name")]
    PianoSharedSkin { user: Segment, name: Segment },
    #[route("/piano/skin")]
    PianoSkinEditor {},
    /// Puts one's own skin into its editor, and goes there.
    #[route("/piano/skin/:name")]
    PianoSkinEdit { name: Segment },
    #[route("/:..path")]
    NotFound { path: Vec<String> },
}

impl Route {
    pub fn is_login(&self) -> bool {
        matches!(self, Self::LoginPage {} | Self::RecoveryPage {})
    }

    /// Whether the address may hold the name of a record or of a player. Such a name is never before its third part.
    pub fn has_a_name(&self) -> bool {
        self.to_string().matches('/').count() > 2
    }

    /// Whether the screen is a board, which fills the window and does not scroll.
    pub fn is_play(&self) -> bool {
        matches!(self, Self::FreeMode {} | Self::LifeLab {} | Self::Replay { .. } | Self::OwnReplay { .. })
            || matches!(self, Self::Blocks {} | Self::BlocksReplay { .. } | Self::OwnBlocksReplay { .. })
            || matches!(self, Self::PianoSong { .. } | Self::PianoShared { .. } | Self::PianoEditor {})
            || matches!(self, Self::PianoReplay { .. } | Self::OwnPianoReplay { .. })
            || matches!(
                self,
                Self::Gomoku {}
                    | Self::GomokuOnline {}
                    | Self::GomokuReview { .. }
                    | Self::OwnGomokuReview { .. }
                    | Self::GomokuPuzzle { .. }
            )
    }
}

/// Navigates from anywhere, also from a task that has outlived its screen.
pub fn go(route: Route) {
    if let Some(router) = dioxus::router::root_router() {
        router.push(route);
    }
}
