import gzip

import pytest
import tensorflow

from porter.support.plain.errors import AlreadyExistsError, DataLossError, InvalidArgumentError, NotFoundError


def example(tf, number):
    features = {
        "id": tf.train.Feature(int64_list=tf.train.Int64List(value=[number - 2])),
        "point": tf.train.Feature(float_list=tf.train.FloatList(value=[number, 0.5])),
        "words": tf.train.Feature(bytes_list=tf.train.BytesList(value=[b"a\0", b"bc", b""][:number])),
    }
    return tf.train.Example(features=tf.train.Features(feature=features))


def write_examples(tf, path, options=None):
    with tf.io.TFRecordWriter(str(path), options) as writer:
        for number in range(4):
            writer.write(example(tf, number).SerializeToString(deterministic=True))
    return str(path)


def specs(tf):
    return {
        "id": tf.io.FixedLenFeature([], tf.int64),
        "point": tf.io.FixedLenSequenceFeature([2], tf.float32, allow_missing=True),
        "words": tf.io.VarLenFeature(tf.string),
        "absent": tf.io.FixedLenFeature([2], tf.float32, [1.0, 2.0]),
    }


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
def test_records_go_both_ways(ours, same, tmp_path, compression):
    theirs = write_examples(tensorflow, tmp_path / "theirs", compression)
    written = write_examples(ours, tmp_path / "ours", ours.io.TFRecordOptions(compression))
    same(f"tf.data.TFRecordDataset({[theirs, written]}, {compression!r}, num_parallel_reads=2)")
    records = tensorflow.compat.v1.io.tf_record_iterator(theirs, compression)
    assert list(ours.compat.v1.python_io.tf_record_iterator(written, compression)) == list(records)


@pytest.mark.parametrize(
    "steps",
    [
        "map(lambda r: tf.io.parse_single_example(r, specs(tf)))",
        "map(lambda r: tf.io.parse_single_example(r, specs(tf))).batch(3).unbatch()",
        "batch(3).map(lambda r: tf.io.parse_example(r, specs(tf)))",
    ],
)
def test_examples_are_parsed(same, tmp_path, steps):
    same(
        f"tf.data.TFRecordDataset(path).{steps}", path=write_examples(tensorflow, tmp_path / "a"), specs=specs
    )


def test_sequence_examples(same):
    def parse(tf):
        steps = tf.train.FeatureList(feature=[example(tf, n).features.feature["point"] for n in range(3)])
        lists = tf.train.FeatureLists(feature_list={"a": steps, "b": steps})
        record = tf.train.SequenceExample(context=example(tf, 2).features, feature_lists=lists)
        wanted = {"a": tf.io.FixedLenSequenceFeature([2], tf.float32), "b": tf.io.VarLenFeature(tf.float32)}
        return tf.io.parse_single_sequence_example(
            record.SerializeToString(), {"id": specs(tf)["id"]}, wanted
        )

    same("parse(tf)", parse=parse)


def test_a_feature_that_does_not_fit_is_named(ours):
    record = example(ours, 1).SerializeToString()
    assert ours.train.Example.FromString(record).features.feature["id"].int64_list.value == [-1]
    for key, shape, dtype in (("id", [], ours.float32), ("id", [2], ours.int64), ("none", [], ours.int64)):
        with pytest.raises(InvalidArgumentError, match=key):
            ours.io.parse_single_example(record, {key: ours.io.FixedLenFeature(shape, dtype)})


def test_a_truncated_record_is_refused(ours, tmp_path):
    path = tmp_path / "a.tfrecord"
    write_examples(tensorflow, path)
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(DataLossError, match="a.tfrecord: record 3 is truncated"):
        list(ours.data.TFRecordDataset(str(path)))
    assert len(list(ours.data.TFRecordDataset([str(path)] * 2).ignore_errors())) == 6


@pytest.mark.parametrize(
    "code",
    [
        "tf.data.TextLineDataset(['a.csv', 'b.csv'])",
        "tf.data.TextLineDataset('a.gz', 'GZIP')",
        "tf.data.FixedLengthRecordDataset('a.bin', 3, 2, 2)",
        "D.list_files('*.csv', shuffle=False).interleave(tf.data.TextLineDataset, 2)",
        "tf.data.TextLineDataset(D.list_files(['*.csv'], seed=3))",
        "E.CsvDataset('a.csv', [tf.int32, [0.25], 'none'], header=True)",
        "E.CsvDataset('a.csv', [0.0], header=True, select_cols=[1], na_value='1.5')",
        "E.make_csv_dataset('*.csv', 2, label_name='n', num_epochs=2, shuffle=False)",
        "E.make_csv_dataset('a.csv', 2, select_columns=['word', 'n'], shuffle_seed=1).take(4)",
        "tf.io.read_file('a.bin'), tf.io.matching_files('a.*'), sorted(tf.io.gfile.glob('a.*'))",
        "tf.io.gfile.GFile('a.csv').readlines(), tf.compat.v1.gfile.Open('a.csv', 'rb').read(5)",
        "tf.io.gfile.stat('a.bin').length, tf.io.gfile.isdir('.'), tf.io.gfile.join('a', 'b')",
    ],
)
def test_reading_files(same, tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_bytes('n,x,word\r\n1,1.5,"a,""b"""\n2,,é\n3,4,\n'.encode())
    (tmp_path / "b.csv").write_bytes(b"n,x,word\n4,0,z")
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"one\n\ntwo\n"))
    (tmp_path / "a.bin").write_bytes(bytes(range(12, -1, -1)))
    same(code)


def test_changing_files(ours, tmp_path):
    gfile, folder = ours.io.gfile, tmp_path / "a" / "b"
    gfile.makedirs(folder)
    gfile.mkdir(folder)
    with gfile.GFile(folder / "one", "w") as file:
        file.write("é")
        file.write(b"!")
    ours.io.write_file(str(folder / "c" / "two"), "2")
    gfile.copy(folder / "one", folder / "three")
    with pytest.raises(AlreadyExistsError):
        gfile.rename(folder / "one", folder / "three")
    gfile.remove(folder / "one")
    assert (folder / "three").read_text() == "é!"
    assert sorted(gfile.listdir(folder)) == ["c", "three"]
    assert [files for _, _, files in gfile.walk(folder)] == [["three"], ["two"]]
    gfile.rmtree(folder)
    assert not gfile.exists(folder)
    with pytest.raises(NotFoundError):
        gfile.GFile(folder / "one").read()
    with pytest.raises(NotImplementedError, match="only local files"):
        gfile.exists("gs://bucket/file")
