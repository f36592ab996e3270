//! The layer that answers reads as the host would once the planned changes were made.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use converge_ops::{self as ops, Answer, Cause, Link, Listing, Permissions, Question, Stat};

use super::files::{self, Body, Files, Found, Planned};
use super::{OverlayView, accounts};
use crate::command::{bytes, text};
use crate::error::Result;
use crate::login::Login;
use crate::read::{Layer, Read, Replies};
use crate::write::{FileChange, Source};

type Reply = ops::Result<Answer>;

pub(crate) struct Overlaid<'a> {
    pub host: &'a dyn Layer,
    pub view: &'a OverlayView,
}

/// How a read gets its reply.
enum Way {
    Known(Reply),
    /// A plan removes the path, so it is surely missing.
    Removed,
    /// It is made of what the host answers to another read.
    From(Read, Box<dyn FnOnce(Reply) -> Reply + Send>),
}

#[async_trait]
impl Layer for Overlaid<'_> {
    async fn login(&self) -> Result<Arc<Login>> {
        self.host.login().await
    }

    async fn fetch(&self, reads: Vec<Read>) -> Result<Replies> {
        self.view.has_probed.fetch_or(reads.iter().any(is_blind_to_files), Ordering::Relaxed);
        let mut replies = if self.view.overlay.is_empty() || reads.is_empty() {
            let replies = self.host.fetch(reads).await?;
            for (read, reply) in replies.iter() {
                self.note_if_missed(read, reply);
            }
            replies
        } else {
            self.laid_over(reads).await?
        };
        replies.planned = Some(self.view.overlay.things.clone());
        Ok(replies)
    }
}

impl Overlaid<'_> {
    /// With `needs_folder` it fails where the real change would for want of its folder.
    pub async fn plan(&self, change: &FileChange, needs_folder: bool) -> Result<()> {
        files::plan(self, change, needs_folder).await
    }

    async fn laid_over(&self, reads: Vec<Read>) -> Result<Replies> {
        let ways = self.ways(&reads).await?;
        let asked = ways.iter().filter_map(|way| match way {
            Way::From(read, _) => Some(read.clone()),
            Way::Known(_) | Way::Removed => None,
        });
        let real = self.host.fetch(asked.collect()).await?;
        let finish = |(read, way): (Read, Way)| {
            let reply = match way {
                Way::Removed => return Ok((read, Err(Cause::NoEntry.into()))),
                Way::Known(reply) => reply,
                Way::From(asked, convert) => convert(real.get(&asked)?.clone()),
            };
            let reply = accounts::laid_over(&self.view.overlay.things, &read, reply);
            self.note_if_missed(&read, &reply);
            Ok((read, reply))
        };
        reads.into_iter().zip(ways).map(finish).collect()
    }

    async fn ways(&self, reads: &[Read]) -> Result<Vec<Way>> {
        let paths = reads.iter().filter_map(about_path);
        let paths: Vec<_> = paths.flat_map(|(path, _)| [(path, false), (path, true)]).collect();
        let mut resolved = files::resolve(self, &paths).await?.into_iter();
        let login = self.login().await?;
        let files = self.view.overlay.files.lock();
        let mut way = |read: &Read| {
            let (written, question) = about_path(read)?;
            let (own, end) = resolved.next().zip(resolved.next())?;
            let place = Place { files: &files, own, end, question };
            if place.may_be_planned() {
                self.view.overlay.things.note_hit();
            }
            Some(place.refusal(written).unwrap_or_else(|| place.way(&login)))
        };
        Ok(reads.iter().map(|read| way(read).unwrap_or_else(|| as_it_is(read.clone()))).collect())
    }

    fn note_if_missed(&self, read: &Read, reply: &Reply) {
        use Question::{Content, Entries, Stat};
        match (read, reply) {
            (Read::Path(name, Stat { .. } | Content | Entries { .. }), Err(_))
            | (Read::Account(_, name), Ok(Answer::Account(None)) | Err(_))
                if !name.is_empty() =>
            {
                self.view.missed.lock().push(name.clone())
            }
            _ => {}
        }
    }
}

/// Whether planned files may matter to the answer, and cannot be laid over it.
fn is_blind_to_files(read: &Read) -> bool {
    matches!(read, Read::Probe(_) | Read::Unit(..) | Read::Matches(..) | Read::Accounts(_))
}

fn about_path(read: &Read) -> Option<(&str, &Question)> {
    match read {
        // The links of a process do not lead where their text says.
        Read::Path(path, _) if path.starts_with("/proc/1/") => None,
        Read::Path(path, question) if !path.is_empty() => Some((path, question)),
        _ => None,
    }
}

fn as_it_is(read: Read) -> Way {
    Way::From(read, Box::new(|reply| reply))
}

/// A question about a path.
struct Place<'a> {
    files: &'a Files,
    /// The path resolved but for its last part.
    own: String,
    /// Where that leads.
    end: String,
    question: &'a Question,
}

impl Place<'_> {
    fn may_be_planned(&self) -> bool {
        let is_real = |path: &str| matches!(self.files.find(path), Found::Real);
        !is_real(&self.own)
            || !is_real(&self.end)
            || matches!(self.question, Question::Entries { .. })
    }

    /// Where the kernel would not get to the end of the path.
    fn refusal(&self, written: &str) -> Option<Way> {
        let wants_folder = written.ends_with('/') || written.ends_with("/.");
        let stops_short =
            matches!(self.question, Question::Stat { follow: false } | Question::Link);
        let cause = match self.files.find(&self.end) {
            _ if (stops_short && !wants_folder) || *self.question == Question::RealPath => {
                return None;
            }
            _ if self.leads_to_link() => Cause::Loop,
            Found::Planned(planned) if wants_folder && !planned.stat.is_directory() => {
                Cause::NotDirectory
            }
            Found::Real if wants_folder => return Some(self.asked_at(format!("{}/.", self.end))),
            _ => return None,
        };
        Some(self.lacking(Way::Known(Err(cause.into()))))
    }

    fn way(&self, login: &Login) -> Way {
        let known = |answer| Way::Known(Ok(answer));
        match (self.question, self.files.find(&self.end)) {
            (Question::Stat { follow: false }, _) => self.stat(&self.own),
            (Question::Stat { follow: true }, _) => self.stat(&self.end),
            (Question::RealPath, _) => known(Answer::Path(Some(bytes(&self.end)))),
            (Question::Link, _) => self.link(),
            (_, found @ (Found::Removed | Found::NotMade)) => self.lacking(missing(&found)),
            (Question::Access, Found::Planned(planned)) => {
                known(Answer::Access(permissions(&planned.stat, login)))
            }
            (Question::Entries { depth, .. }, found) => self.entries(&found, *depth),
            (Question::Digest(_), Found::Planned(planned)) if !planned.stat.is_file() => {
                known(Answer::Digest(None))
            }
            (_, found) => match found.content() {
                Some(source) => self.content(source),
                None => self.asked_at(self.end.clone()),
            },
        }
    }

    fn asked_at(&self, path: String) -> Way {
        as_it_is(Read::Path(path, self.question.clone()))
    }

    /// Some questions have an answer even where nothing is.
    fn lacking(&self, failure: Way) -> Way {
        Way::Known(Ok(match self.question {
            Question::Access => Answer::Access(Permissions::default()),
            Question::Digest(_) => Answer::Digest(None),
            Question::Link => Answer::Link(None),
            _ => return failure,
        }))
    }

    /// As it does only if the links lead in a circle.
    fn leads_to_link(&self) -> bool {
        matches!(self.files.link(&self.end), Ok(Some(_)))
    }

    fn stat(&self, path: &str) -> Way {
        match self.files.find(path) {
            Found::Real => as_it_is(Read::Path(path.into(), Question::Stat { follow: false })),
            Found::Planned(planned) => Way::Known(Ok(Answer::Stat(planned.stat))),
            found => missing(&found),
        }
    }

    fn link(&self) -> Way {
        let Ok(Some(text)) = self.files.link(&self.own) else {
            return Way::Known(Ok(Answer::Link(None)));
        };
        let is_resolved = !self.leads_to_link() && !self.files.lacks_folder(&self.end);
        let resolved = is_resolved.then(|| bytes(&self.end));
        let link = move |target: Option<Reply>| {
            let target = if let Some(Ok(Answer::Stat(stat))) = target { Some(stat) } else { None };
            Ok(Answer::Link(Some(Link { text: bytes(&text), resolved, target })))
        };
        match self.stat(&self.end) {
            Way::Known(target) if is_resolved => Way::Known(link(Some(target))),
            Way::From(read, _) if is_resolved => {
                Way::From(read, Box::new(|target| link(Some(target))))
            }
            _ => Way::Known(link(None)),
        }
    }

    fn entries(&self, found: &Found, depth: Option<u32>) -> Way {
        let planned = self.files.below(&self.end);
        let amend = move |reply| match reply {
            Ok(Answer::Entries(listing)) => Ok(Answer::Entries(amended(listing, planned, depth))),
            other => other,
        };
        match found {
            Found::Planned(folder) if !matches!(folder.body, Body::Kept) => {
                Way::Known(amend(Ok(Answer::Entries(Listing::default()))))
            }
            _ => Way::From(Read::Path(self.end.clone(), self.question.clone()), Box::new(amend)),
        }
    }

    fn content(&self, source: &Source) -> Way {
        let opened: io::Result<Box<dyn io::Read>> = match source {
            Source::Host(path) => return self.asked_at(path.clone()),
            Source::Bytes(bytes) => Ok(Box::new(&bytes[..])),
            Source::Controller(path) => std::fs::File::open(path).map(|file| Box::new(file) as _),
        };
        let answer = opened.and_then(|mut input| {
            if let Question::Digest(algorithm) = self.question {
                return Ok(Answer::Digest(Some(converge_native::digest(*algorithm, &mut input)?)));
            }
            if let Question::Paragraphs(starts) = self.question {
                let kept = converge_native::paragraphs(io::BufReader::new(input), starts)?;
                return Ok(Answer::Content(kept.into()));
            }
            let mut content = Vec::new();
            input.read_to_end(&mut content).map(|_| Answer::Content(content.into()))
        });
        Way::Known(answer.map_err(|error| ops::Error::other(error.to_string())))
    }
}

fn missing(found: &Found) -> Way {
    match found {
        Found::Removed => Way::Removed,
        _ => Way::Known(Err(Cause::NoEntry.into())),
    }
}

/// Further groups are not known here, and count as others.
fn permissions(stat: &Stat, login: &Login) -> Permissions {
    let bits = match login.uid {
        0 => 6 | u32::from(stat.is_directory() || stat.mode & 0o111 != 0),
        uid if uid == stat.uid => stat.mode >> 6,
        _ if login.gid == stat.gid => stat.mode >> 3,
        _ => stat.mode,
    };
    Permissions { readable: bits & 4 != 0, writable: bits & 2 != 0, executable: bits & 1 != 0 }
}

/// `planned` is sorted by path, and relative to the folder.
fn amended(
    mut listing: Listing,
    planned: Vec<(String, Option<Planned>)>,
    depth: Option<u32>,
) -> Listing {
    let find = |path: &str| planned.binary_search_by(|(it, _)| it.as_str().cmp(path)).ok();
    let hides_inside = |at: usize| !matches!(planned[at].1, Some(Planned { body: Body::Kept, .. }));
    listing.entries.retain(|entry| {
        let path = text(&entry.path);
        let mut above = path.match_indices('/').filter_map(|(end, _)| find(&path[..end]));
        find(&path).is_none() && !above.any(hides_inside)
    });
    for (path, planned) in planned {
        let is_near = depth.is_none_or(|depth| path.split('/').count() <= depth as usize);
        let entry = |planned: Planned| ops::Entry { path: bytes(&path), stat: planned.stat };
        listing.entries.extend(planned.filter(|_| is_near).map(entry));
    }
    listing
}
