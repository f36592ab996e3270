//! Lets a fuzzer play the host.

use converge_connect::transport::Chunk;
use converge_ops::wire::{Response, Responses};
use converge_ops::{self as ops, Algorithm};

use crate::backend::shell::login;
use crate::backend::shell::reads::Batch;
use crate::backend::shell::reply::Reply;
use crate::login::Login;
use crate::read::{
    AllGroups, Attempt, Clock, Content, Digest, Entries, FindGroup, FindUser, Inspect, Matches,
    Query, Read, RealPath, StatOf,
};

/// Takes the input for what a shell printed. The byte 0xFF switches between stdout and stderr.
pub fn reply(input: &[u8]) {
    let received = || {
        let mut reply = Reply::new("M");
        for (index, bytes) in input.split(|byte| *byte == 0xFF).enumerate() {
            let wrap = if index % 2 == 0 { Chunk::Stdout } else { Chunk::Stderr };
            reply.push(&wrap(bytes.to_vec()));
            _ = (reply.is_complete(), reply.has_status(), reply.wants_payload());
        }
        reply
    };
    received().take_relayed();
    received().complaint();
    let sections = received().take_sections();
    login::parse(&sections);

    let asked: Vec<_> = reads().iter().map(|read| read.to_op(&[])).collect();
    let batch = Batch::new(&asked);
    let outputs: Vec<_> = sections.into_iter().cycle().take(batch.scripts().len()).collect();
    answer(batch.answers(&outputs).unwrap_or_default());
}

/// Takes the input for what the helper sent, in pieces that end at each byte 0xFF.
pub fn helper_reply(input: &[u8]) {
    let (mut responses, mut answers) = (Responses::default(), Vec::new());
    for piece in input.split_inclusive(|byte| *byte == 0xFF) {
        responses.push(piece);
        while let Some(Ok(response)) = responses.take() {
            match response {
                Response::Login(login) => _ = Login::new(login, false),
                Response::Answer(answer) => answers.push(answer),
                _ => {}
            }
        }
    }
    for reply in &answers {
        answer(vec![reply.clone(); reads().len()]);
    }
}

fn query() -> impl Query {
    let paths = ["a", "-b", "c\nd"].map(String::from);
    (
        paths.iter().map(|path| Attempt(StatOf::target(path))).collect::<Vec<_>>(),
        paths.iter().map(|path| Attempt(Digest(path.clone(), Algorithm::Sha1))).collect::<Vec<_>>(),
        (Attempt(Inspect("a".into())), Attempt(Content("a".into())), Attempt(RealPath("a".into()))),
        Attempt(Entries { path: "a".into(), depth: None, follow: false }),
        (Attempt(FindUser("a".into())), Attempt(FindGroup("a".into())), Attempt(Clock)),
        (Attempt(AllGroups), Attempt(Matches::new("a/.*/?").with_content())),
    )
}

fn reads() -> Vec<Read> {
    let mut reads = Vec::new();
    query().list_reads(&mut reads);
    reads
}

fn answer(answers: Vec<ops::Result<ops::Answer>>) {
    _ = query().answer(&reads().into_iter().zip(answers).collect());
}
