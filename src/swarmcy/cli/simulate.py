"""`swarmcy simulate`: one run. Every setting of the model is an option."""

from pathlib import Path
from typing import Any

import click

from swarmcy.errors import UserError
from swarmcy.pipeline.sweep import label
from swarmcy.swarm.settings import SwarmSettings

_SAVED_RUN = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The run's .npz file"
)
@click.option("--continue", "continued", type=_SAVED_RUN, help="Go on with this run, up to --steps in all")
@click.option(
    "--replay", "replayed", type=_SAVED_RUN, help="Start anew with this run's genomes and settings, without evolution"
)
def command(output: Path, continued: Path | None, replayed: Path | None, **options: Any) -> None:
    """Evolve one swarm and save it. Angles may be written 3pi/2, and hidden layers 8x8.

    A long run saves a checkpoint beside its output every minute, and the same command goes on from it.
    """
    from tqdm import tqdm

    from swarmcy.files import atomic
    from swarmcy.pipeline.keys import digest, run_key
    from swarmcy.swarm import simulate
    from swarmcy.swarm.run import Run
    from swarmcy.swarm.swarm import Swarm

    given = {name: value for name, value in options.items() if value is not None}
    if "agents" in given:
        given["agents"] = SwarmSettings.parse({"agents": given["agents"], "kappa": 1}).agents
    if continued and replayed:
        raise UserError("--continue and --replay exclude each other")
    if output.suffix != ".npz":
        raise UserError(f"the output must end in .npz, which {output} does not")
    if replayed and output.exists() and output.samefile(replayed):
        raise UserError("a replay would overwrite the run that it comes from: choose another output")
    if continued:
        if "steps" not in given:
            raise UserError("--continue needs --steps, the length of the run in all")
        swarm = simulate.resume(Run.load(continued), **given)
    else:
        swarm = simulate.replay(Run.load(replayed), **given) if replayed else Swarm(**given)

    settings = swarm.settings.replace(steps=given.get("steps", swarm.settings.steps))
    origin = digest(run_key(settings), swarm.step, swarm.positions.tobytes().hex(), swarm.genomes[:100].tobytes().hex())
    checkpoint = output.with_name(f"{output.stem}.checkpoint-{origin[:8]}.npz")
    if checkpoint.exists():
        swarm = Swarm.resume(Run.load(checkpoint))
    with atomic(output) as partial:
        partial.touch()  # fail now rather than after the run
        with tqdm(total=settings.steps, initial=swarm.step, unit=" steps", unit_scale=True, delay=0.5) as bar:
            run = simulate.finish(swarm, settings.steps, checkpoint, lambda step: bar.update(step - bar.n))
        run.save(partial)
    checkpoint.unlink(missing_ok=True)
    click.echo(f"{output}: {settings.steps:,} steps, mean fitness {run.fitness:.3f}", err=True)


for _name, _field in SwarmSettings.model_fields.items():
    _help = f"{_field.description}  [{label(_name, _field.default)}]"
    command.params.append(click.Option([f"--{_name.replace('_', '-')}"], metavar="VALUE", help=_help))
