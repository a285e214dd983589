import click

import neint
from neint.cli import completion


@click.group(invoke_without_command=True)
@click.pass_context
def engines(context: click.Context) -> None:
    """List the engines and whether each is ready, or install one."""
    if context.invoked_subcommand is None:
        for name, title, status in neint.list_engines():
            click.echo(f"{name:<15}{title:<32}{status}")


@engines.command()
@click.argument("name", shell_complete=completion.one_of(completion.engines))
def install(name: str) -> None:
    """Set up sockeye, sockeye-mxnet or opennmt in a folder of its own."""
    from neint.runtime.progress import bar, say

    with bar(f"install {name}"):
        neint.install_engine(name)
    say(f"{name} is ready. Use it with --engine {name}.")
