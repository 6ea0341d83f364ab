//! Road profiles: reading a measured one, rating it, and generating one.

mod columns;
mod generate;
mod measured;
mod rating;
mod read;

pub use self::columns::ProfileChoices;
pub use self::generate::{GeneratedFigures, GeneratedRoad, RoadRecipe, RoadShape};
pub use self::measured::{MOST_HEIGHTS, MeasuredProfile};
pub use self::rating::{RoadFigures, RoadRating};
pub(crate) use self::read::is_crg;
