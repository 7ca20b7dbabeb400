"""A project's own requirement files stop asking for TensorFlow."""

import pytest

import porter

CASES = {
    "requirements.txt": (
        "numpy\r\ntensorflow >= 2.1  # old\r\nKeras_Preprocessing==1.1\r\ntensorboard\r\n# keras\r\n",
        "numpy\r\ntorch>=2.13\r\ntensorboard\r\n# keras\r\n",
    ),
    "requirements/gpu.txt": (
        "tensorflow[and-cuda]==2.15 \\\n  --hash=sha256:1\ntqdm\n",
        "torch>=2.13\ntqdm\n",
    ),
    "requirements-docs.txt": ("sphinx\n", "sphinx\n"),
    "environment.yml": (
        "name: keras\nchannels:\n  - keras\ndependencies:\n"
        "  - tensorflow=2.2.0=mkl_0\n  - scipy\nprefix: /a\n",
        "name: keras\nchannels:\n  - keras\ndependencies:\n"
        "  - scipy\n  - pip\n  - pip:\n    - torch>=2.13\nprefix: /a\n",
    ),
    "conda-gpu.yml": (
        "dependencies:\n- keras\n- pip:\n    - tensorflow-gpu==2.1.0rc1\n    - lxml\n",
        "dependencies:\n- pip:\n    - torch>=2.13\n    - lxml\n",
    ),
    "setup.py": (
        "setup(name='keras', keywords=['keras'], install_requires=['é', 'tensorflow<3', 'keras', 'six'])\n",
        "setup(name='keras', keywords=['keras'], install_requires=['é', 'torch>=2.13', 'six'])\n",
    ),
    "lib/setup.py": (
        'core = "tensorflow-macos" if mac else "tensorflow"\nNEEDS = [core]\nsetup(install_requires=NEEDS)\n',
        'core = "torch>=2.13" if mac else "torch>=2.13"\nNEEDS = [core]\nsetup(install_requires=NEEDS)\n',
    ),
    "setup.cfg": (
        "[options]\ninstall_requires =\n    tensorflow\n    six\nzip_safe = no\n",
        "[options]\ninstall_requires =\n    torch>=2.13\n    six\nzip_safe = no\n",
    ),
    "pyproject.toml": (
        '[project]  # mine\nkeywords = ["keras"]\ndependencies = ["tensorflow>=2", "six"]\n',
        '[project]  # mine\nkeywords = ["keras"]\ndependencies = ["six", "torch>=2.13"]\n',
    ),
    "poetry/pyproject.toml": (
        '[tool.poetry.dependencies]\nsix = "*"\ntensorflow = "^2.9"\n',
        '[tool.poetry.dependencies]\nsix = "*"\ntorch = ">=2.13"\n',
    ),
}


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    source = tmp_path_factory.mktemp("project") / "source"
    for name, (text, _) in CASES.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(text.encode())
    (source / "main.py").write_text("import tensorflow as tf\nx = tf.ones(2)\n")
    return porter.convert(source, "torch").output


@pytest.mark.parametrize("name", CASES)
def test_the_file_asks_for_the_target(name, port):
    assert (port / name).read_bytes().decode() == CASES[name][1]


def test_a_native_port_needs_only_its_target(port):
    assert (port / "port_support/requirements.txt").read_text() == "torch>=2.13\n"
