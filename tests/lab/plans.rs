//! Saved plans of generated playbooks, on a real host.

use converge_test_support::Result;

use crate::scene::{Dice, Expect, Scene};

crate::tests![
    plans_of_generated_playbooks_apply_exactly,
    slow_plans_of_more_generated_playbooks_apply_exactly
];

fn plans_of_generated_playbooks_apply_exactly() -> Result {
    generated(0..3)
}

fn slow_plans_of_more_generated_playbooks_apply_exactly() -> Result {
    generated(3..40)
}

fn generated(seeds: std::ops::Range<u64>) -> Result {
    let scene = Scene::for_generated("web1")?;
    let file = scene.sandbox.out().join("site.plan").display().to_string();
    for seed in seeds {
        let playbook = scene.generate("web1", seed)?;
        scene.converge(&[&playbook])?.exits(0);
        let plain = scene.generated_tree("web1")?;

        scene.generate("web1", seed)?;
        scene.converge(&["plan", "--out", &file, &playbook])?.exits(0);
        let shown = scene.converge_alone(&["plan", "--show", &file])?.text;
        let planned: Vec<_> = shown
            .lines()
            .filter_map(|line| line.trim_start().get(2..))
            .filter(|it| it.starts_with("/srv/t/"))
            .collect();
        let path = Dice(seed).pick(&planned);
        scene.lab.sh("web1", &edit(path))?;
        let edited = scene.generated_tree("web1")?;
        scene.converge_alone(&["apply", &file])?.exits(1).says("the plan was not applied");
        assert_eq!(scene.generated_tree("web1")?, edited, "seed {seed}, {path}");

        scene.generate("web1", seed)?;
        scene.converge_alone(&["apply", &file])?.exits(0);
        assert_eq!(scene.generated_tree("web1")?, plain, "seed {seed}");
    }
    Ok(())
}

/// Changes what is there, or puts something where nothing is.
fn edit(path: &str) -> String {
    format!(
        r#"path="{path}"
        while [ ! -e "${{path%/*}}" ] || [ ! -d "${{path%/*}}" ]; do path=${{path%/*}}; done
        if [ -L "$path" ]; then ln -sfn elsewhere "$path"
        elif [ -d "$path" ]; then chmod 0711 "$path"
        else echo edited >>"$path"; fi"#
    )
}

impl Scene {
    /// Without the lab's inventory, which a plan names itself.
    fn converge_alone(&self, arguments: &[&str]) -> Result<converge_test_support::Output> {
        self.sandbox.run(self.sandbox.command().args(arguments))
    }
}
