import io

import numpy as np
import pytest
import tensorflow
from PIL import Image

from porter.support.plain.errors import InvalidArgumentError

RANDOM = np.random.default_rng(0)
PIXELS = RANDOM.integers(0, 256, (9, 7, 4), np.uint8)
SMOOTH = np.asarray(Image.fromarray(PIXELS[..., :3]).resize((45, 37), Image.Resampling.BICUBIC))


def encoded(mode, kind, pixels=PIXELS, **options):
    Image.fromarray(pixels).convert(mode).save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "code",
    [
        r"tf.io.decode_raw([b'abcdefgh', b'ijk\0\0\0\0\0'], tf.float32)",
        "tf.io.decode_raw([[b'a'], [b'bcdefg']], tf.int16, fixed_length=4)",
        r"""tf.io.decode_csv(['1;"a;b";NA', '2;;3e2'], [np.int64(0), 'x', [0.5]], ';', na_value='NA')""",
        "tf.io.decode_csv('1,2,3', [[], [0]], select_cols=[0, 2])",
        "tf.io.serialize_tensor([[1.5, 2]]), tf.io.serialize_tensor(['a', 'bc'])",
        "tf.io.parse_tensor(tf.io.serialize_tensor([True, False]), tf.bool)",
        r"tf.io.encode_base64([b'\xff\xfe', b'abcd'])",
        r"tf.io.decode_base64(tf.io.encode_base64(b'\xff', True))",
        "tf.audio.encode_wav(sound, 8000)",
        "tuple(tf.audio.decode_wav(tf.audio.encode_wav(sound, 8000), 3, 12))",
        "tf.io.decode_png(tf.io.encode_png(pixels))",
    ],
)
def test_exact(same, code):
    same(code, pixels=PIXELS, sound=np.linspace(-1.2, 1.2, 20, dtype=np.float32).reshape(10, 2))


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_png(same, mode):
    same("[tf.io.decode_png(data, channels) for channels in (0, 1, 3, 4)]", data=encoded(mode, "PNG"))


def test_other_formats(same):
    frames = [Image.fromarray(PIXELS[::-1, :, :3].copy())]
    gif = encoded("RGB", "GIF", save_all=True, append_images=frames)
    same("tf.io.decode_gif(data), tf.io.decode_image(data, expand_animations=False)", data=gif)
    same("tf.io.decode_bmp(data), tf.io.decode_image(data, 3)", data=encoded("RGB", "BMP"))
    same("tf.io.decode_jpeg(data, 3), tf.io.is_jpeg(data)", data=encoded("RGBA", "PNG"))
    floats = "tf.io.decode_image(data, dtype=tf.float32).numpy().astype('float16')"  # the last bit may differ
    same(floats, data=encoded("RGB", "PNG"))


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize(
    "arguments",
    [
        "dct_method='INTEGER_ACCURATE'",
        "1, dct_method='INTEGER_ACCURATE'",
        "3, 2, dct_method='INTEGER_ACCURATE'",
        "fancy_upscaling=False",
    ],
)
def test_jpeg_is_exact_where_pillow_has_the_method(same, mode, arguments):
    same(
        f"tf.io.decode_jpeg(data, {arguments}), tf.io.extract_jpeg_shape(data)",
        data=encoded(mode, "JPEG", SMOOTH),
    )


def test_default_jpeg_is_within_a_few_levels(ours):
    data = ours.io.encode_jpeg(SMOOTH, quality=90).numpy()
    theirs = tensorflow.io.decode_jpeg(data).numpy().astype(int)
    assert np.abs(ours.io.decode_jpeg(data).numpy() - theirs).max() <= 6
    assert np.abs(ours.io.decode_and_crop_jpeg(data, [0, 0, 37, 45]).numpy() - theirs).max() <= 6
    assert np.abs(theirs - SMOOTH).mean() < 8


def test_bad_images_are_refused(ours):
    for data in (b"no image", encoded("RGB", "PNG")[:80], encoded("RGB", "JPEG", SMOOTH)[:900]):
        with pytest.raises(InvalidArgumentError):
            ours.io.decode_image(data)
