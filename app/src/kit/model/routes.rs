//! Tables of routes, and the routes that belong to no game.

use super::address::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The screen scrolls.
    Page,
    /// The screen fills the window and does not scroll.
    Board,
}

/// A path such as `/life/replay/:user/:name`, in which a part that begins with a colon stands for any text.
pub struct RoutePattern {
    pub path: &'static str,
    pub layout: Layout,
}

impl RoutePattern {
    pub fn matches(&self, address: &Address) -> bool {
        address.values_for(self.path).is_some()
    }
}

/// Makes an enum of routes from a table. Each row has a variant, its layout and its path, and the variant has one
/// field for each colon in the path. `cargo xtask web` reads the paths too, to give static hosts a page for each.
macro_rules! routes {
    (pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident $({ $($field:ident),* })? = $layout:ident $path:literal,)*
    }) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$doc])* $variant $({ $($field: $crate::kit::model::address::Segment),* })?,)*
        }

        impl $name {
            pub const PATTERNS: &[$crate::kit::model::routes::RoutePattern] = {
                use $crate::kit::model::routes::{Layout, RoutePattern};
                &[$(RoutePattern { path: $path, layout: Layout::$layout }),*]
            };

            pub fn parse(address: &$crate::kit::model::address::Address) -> Option<Self> {
                $(if let Some([$($($field),*)?]) = address.values_for($path).as_deref() {
                    return Some(Self::$variant $({ $($field: $field.clone()),* })?);
                })*
                None
            }
        }

        impl From<$name> for $crate::kit::model::address::Address {
            fn from(route: $name) -> Self {
                match route {
                    $($name::$variant $({ $($field),* })? => Self::filled($path, &[$($($field),*)?]),)*
                }
            }
        }

        #[cfg(target_arch = "wasm32")]
        impl From<$name> for dioxus::prelude::NavigationTarget {
            fn from(route: $name) -> Self {
                $crate::kit::model::address::Address::from(route).into()
            }
        }
    };
}
pub(crate) use routes;

routes! {
    pub enum AppRoute {
        Home = Page "/",
        LoginPage = Page "/login",
        RecoveryPage = Page "/recover",
        Invitation { code } = Page "/join/:code",
        LinkPage = Page "/link",
        /// The QR code of a device that is logged in leads here.
        ScannedLink { code } = Page "/link/:code",
        Library = Page "/library",
        Trash = Page "/library/trash",
        Friends = Page "/friends",
        FriendInvitation { code } = Page "/friends/invitation/:code",
        Settings = Page "/settings",
        Profile = Page "/profile",
        Help = Page "/help",
        About = Page "/about",
        /// This is where the system hands over files.
        Open = Page "/open",
    }
}

#[cfg(target_arch = "wasm32")]
impl AppRoute {
    /// Whether this is one of the pages on which a player gets into an account.
    pub fn is_login(&self) -> bool {
        use AppRoute::{Invitation, LinkPage, LoginPage, RecoveryPage, ScannedLink};
        matches!(self, LoginPage | RecoveryPage | Invitation { .. } | LinkPage | ScannedLink { .. })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    routes! {
        pub enum Route {
            List = Page "/chess",
            Replay { user, name } = Board "/chess/:user/:name",
        }
    }

    #[test]
    fn any_name_comes_back_from_its_address() {
        let route = Route::Replay { user: "a/b%41".into(), name: "滑翔机 ?#".into() };
        let address = Address::from(route.clone());
        assert_eq!(Route::parse(&Address::new(&address.to_string())), Some(route));
        assert_eq!(Route::PATTERNS.iter().map(|it| it.matches(&address)).collect::<Vec<_>>(), [false, true]);
    }

    #[test]
    fn only_the_path_decides_the_route() {
        for address in ["/chess", "/chess/", "/chess?from=/a/b", "/chess/#top"] {
            assert_eq!(Route::parse(&Address::new(address)), Some(Route::List), "{address}");
        }
        for address in ["/", "/chess/ada", "/chess/a/b/c", "/chess/%ff/b"] {
            assert_eq!(Route::parse(&Address::new(address)), None, "{address}");
        }
        assert_eq!(AppRoute::parse(&Address::new("/?source=pwa")), Some(AppRoute::Home));
        assert_eq!(Address::from(AppRoute::Home).to_string(), "/");
    }
}
