# pyright: reportMissingImports=false
"""The command that generates the wiring diagram, table cards, printable files and pictures.

Each job imports its own modules, so that it runs without the libraries that only other jobs need.
"""

from pathlib import Path

import click

HARDWARE_DIRECTORY = Path(__file__).resolve().parent
PICTURE_DIRECTORY = HARDWARE_DIRECTORY / "pictures"
SCREENSHOT_DIRECTORY = HARDWARE_DIRECTORY.parent / "docs" / "pictures"


def write_drawings() -> None:
    """Write the wiring diagram and dimensions.md."""
    from spadille_hardware.dimensions_page import render_dimensions_page
    from spadille_hardware.wiring import draw_wiring_diagram

    _prepare_output(PICTURE_DIRECTORY / "wiring.svg").write_bytes(draw_wiring_diagram())
    page_path = _prepare_output(HARDWARE_DIRECTORY / "dimensions.md")
    page_path.write_text(render_dimensions_page(), encoding="utf-8")


def write_screens() -> None:
    """Write a table card for each language, and the English screenshots for the manual."""
    from spadille.i18n.translator import LANGUAGES
    from spadille_hardware.screenshots import capture_screenshots
    from spadille_hardware.table_card import render_table_card

    for language in LANGUAGES:
        screenshots = capture_screenshots(language)
        card_path = _prepare_output(HARDWARE_DIRECTORY / "table-cards" / f"{language}.html")
        card_path.write_text(render_table_card(language, screenshots), encoding="utf-8")
        if language == "en":
            for name, png_data in screenshots.items():
                _prepare_output(SCREENSHOT_DIRECTORY / f"{name}.png").write_bytes(png_data)


def write_case_files() -> None:
    """Check the model, then write an STL and a STEP file for each printed part."""
    from build123d import export_step

    from spadille_hardware.assembly import build_printable_parts
    from spadille_hardware.checks import find_model_errors
    from spadille_hardware.meshes import build_mesh

    if errors := find_model_errors():
        raise click.ClickException("; ".join(errors) + ". Change dimensions.py and try again.")
    output_directory = HARDWARE_DIRECTORY / "build"
    for name, part in build_printable_parts().items():
        build_mesh(part).save(_prepare_output(output_directory / f"{name}.stl"))
        export_step(part, _prepare_output(output_directory / f"{name}.step"))


def write_pictures() -> None:
    """Render the pictures of the device and of its assembly."""
    # build123d can load a system libexpat that is too old for pyexpat, which the renderer needs
    # later. Importing pyexpat first makes it load the version that it was built against.
    import pyexpat  # noqa: F401

    from spadille_hardware.renderer import render_scene
    from spadille_hardware.scenes import generate_scenes

    for name, scene in generate_scenes(SCREENSHOT_DIRECTORY / "standings.png"):
        render_scene(scene).save(_prepare_output(PICTURE_DIRECTORY / f"{name}.png"), optimize=True)


def _prepare_output(path: Path) -> Path:
    """Create the directory of `path`, print `path`, and return it."""
    path.parent.mkdir(exist_ok=True)
    click.echo(path.relative_to(HARDWARE_DIRECTORY.parent))
    return path


JOBS = {
    "drawings": write_drawings,
    "screens": write_screens,
    "case": write_case_files,
    "pictures": write_pictures,
}


@click.command()
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)))
def main(jobs: tuple[str, ...]) -> None:
    """Make the drawings, the screens and table cards, the case and the pictures, or some."""
    try:
        for job_name in jobs or JOBS:
            JOBS[job_name]()
    except ModuleNotFoundError as error:
        advice = "Run: uv pip install -e '.[dev,cad]'"
        raise click.ClickException(f"{error.name} is not installed. {advice}") from error


if __name__ == "__main__":
    main()
