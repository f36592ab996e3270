//! What keeps a tree's own Python from going wrong in silence, or from learning too much.

use converge_test_support::Result;
use libtest_mimic::Trial;

use crate::tree::Tree;

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("own_python_that_cannot_run_is_refused_by_name", refusals),
        Trial::test("own_python_state_without_a_dry_run_changes_nothing", dry_run),
        Trial::test("own_python_on_a_host_sees_no_setting_of_the_master", settings),
    ]
}

fn refusals() -> Result {
    let swallowing = |line: &str| {
        format!(
            "import salt.utils.http\ndef find():\n  try:\n    return {line}\n  except:\n    return {{}}\n"
        )
    };
    for (source, words) in [
        (swallowing("salt.utils.http.query('x')"), "lacks `salt.utils.http.query`"),
        (swallowing("__salt__['disk.iostat']()"), "lacks Salt's function `disk.iostat`"),
        (
            "import no_such_library\n".into(),
            "No module named 'no_such_library' (_grains/site.py:1)",
        ),
        ("def find(:\n".into(), "SyntaxError"),
    ] {
        let tree = Tree::new(&[("salt/_grains/site.py", &source)])?;
        tree.expect("--local grains.get site", 1, &[words])?;
    }

    // Salt goes on without such a grain too.
    let tree = Tree::new(&[("salt/_grains/site.py", "def find():\n  return {'a': 1 / 0}\n")])?;
    tree.expect("--local grains.get a", 0, &["warning: ", "division by zero (_grains/site.py:2)"])?;

    let tree = Tree::new(&[
        ("salt/_modules/unused.py", "def never():\n  pass\n"),
        ("salt/main.sls", "a: test.nop"),
        ("hosts", "web1 ansible_connection=local ansible_python_interpreter=/no/python"),
    ])?;
    tree.expect("-i hosts web1 state.apply main", 0, &["Succeeded: 1"])?;
    tree.expect("-i hosts web1 unused.never", 1, &["need Python 3 on web1"]).map(drop)
}

fn dry_run() -> Result {
    const STATES: &str = "import subprocess
def done(name): return {'name': name, 'result': True, 'changes': {}, 'comment': ''}
def writes(name): open(name, 'w'); return done(name)
def starts(name): subprocess.run(['touch', name]); return done(name)
def calls(name): __salt__['cmd.run']('touch ' + name); return done(name)
def acts(name): __salt__['file.touch'](name); return done(name)
def looks(name): open('/dev/null').read(); return done(name)
";
    let names = ["writes", "starts", "calls", "acts", "looks"];
    let main: String = names.map(|name| format!("<OUT>/{name}: blind.{name}\n")).concat();
    let tree = Tree::new(&[("salt/_states/blind.py", STATES), ("salt/main.sls", &main)])?;
    tree.expect("--local state.apply main test=True", 0, &["has no dry run", "unchanged=3"])?;
    assert_eq!(std::fs::read_dir(tree.0.out())?.count(), 0);
    tree.expect("--local state.apply main", 0, &[])?;
    assert_eq!(std::fs::read_dir(tree.0.out())?.count(), 4);
    Ok(())
}

fn settings() -> Result {
    const SPY: &str = "def look():
  template = {'string': '{{ opts }}', 'default_renderer': 'jinja'}
  return [__opts__, __salt__['config.get']('token'), __salt__['slsutil.renderer'](**template)]
def decrypt():
  return __salt__['slsutil.renderer'](string='a: b', default_renderer='yaml|gpg')
";
    let tree = Tree::new(&[
        ("etc/master", "file_roots: {base: [salt]}\ntoken: of-the-master"),
        ("salt/_modules/spy.py", SPY),
        ("hosts", "web1 ansible_connection=local"),
    ])?;
    tree.expect("-i hosts web1 config.get token --show-secrets", 0, &["of-the-master"])?;
    let seen = tree.expect("-i hosts web1 spy.look --show-secrets", 0, &["web1"])?;
    assert!(!seen.contains("of-the-master"), "{seen}");
    tree.expect("-i hosts web1 spy.decrypt", 1, &["cannot have anything decrypted"]).map(drop)
}
