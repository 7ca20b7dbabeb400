"""TensorFlow 1's names for the bookkeeping that the reference shares with ports."""

from typing import Any

from porter.support.plain import flags, logs, ordering
from porter.support.plain.graph import (
    gradients,
    graphs,
    hooks,
    iterators,
    monitors,
    nodes,
    objects,
    ops,
    optimizers,
    queues,
    readers,
    savers,
    scopes,
    sessions,
    steps,
    summaries,
    variables,
)
from porter.support.plain.graph.state import is_building
from porter.support.plain.modules import NameScope
from porter.support.plain.summary_writer import FileWriter

from ..core import Tensor, Variable
from ..registry import api

api("tf.executing_eagerly")(ordering.executing_eagerly)
api("tf.Operation")(nodes.Operation)
api("tf.compat.v1.GraphKeys")(graphs.GraphKeys)
api("tf.compat.v1.get_default_graph", defer=False)(graphs.get_default_graph)
api("tf.compat.v1.reset_default_graph", defer=False)(graphs.reset_default_graph)
api("tf.compat.v1.placeholder", defer=False)(ops.placeholder)
api("tf.compat.v1.placeholder_with_default", defer=False)(ops.placeholder_with_default)
api("tf.compat.v1.SparseTensorValue")(sessions.SparseTensorValue)
api("tf.compat.v1.Print", defer=False)(objects.print_through)
api("tf.group")(ordering.group)
api("tf.no_op")(ordering.no_op)
api("tf.control_dependencies")(ordering.control_dependencies)
api("tf.init_scope")(ordering.init_scope)
api("tf.compat.v1.colocate_with", defer=False)(ops.colocate_with)
api("tf.compat.v1.op_scope", defer=False)(ops.op_scope)
api("tf.compat.v1.add_to_collection", defer=False)(ops.add_to_collection)
api("tf.compat.v1.add_to_collections", defer=False)(ops.add_to_collections)
api("tf.compat.v1.get_collection", defer=False)(ops.get_collection)
api("tf.compat.v1.get_collection_ref", defer=False)(ops.get_collection_ref)
api("tf.compat.v1.get_default_session", defer=False)(ops.get_default_session)
api("tf.tuple")(ordering.synchronized)
api("tf.name_scope")(NameScope)
api("tf.compat.v1.name_scope", defer=False)(ops.name_scope_v1)
api("tf.python.ops.with_dependencies", defer=False)(ops.with_dependencies)
api("tf.compat.v1.Session")(sessions.Session)
api("tf.compat.v1.InteractiveSession")(sessions.InteractiveSession)
api("tf.compat.v1.OptimizerOptions")(sessions.OptimizerOptions)
api("tf.compat.v1.RunOptions")(sessions.RunOptions)
api("tf.compat.v1.ConfigProto")(sessions.SessionOptions)
api("tf.gradients", defer=False)(gradients.gradients)
api("tf.AggregationMethod")(gradients.AggregationMethod)

api("tf.compat.v1.global_variables", defer=False)(variables.global_variables)
api("tf.compat.v1.global_variables_initializer", defer=False)(variables.global_variables_initializer)
api("tf.compat.v1.local_variables_initializer", defer=False)(variables.local_variables_initializer)
api("tf.compat.v1.variables_initializer", defer=False)(variables.variables_initializer)
api("tf.compat.v1.tables_initializer", defer=False)(variables.tables_initializer)
api("tf.compat.v1.local_variables", defer=False)(variables.local_variables)
api("tf.compat.v1.trainable_variables", defer=False)(variables.trainable_variables)
api("tf.compat.v1.model_variables", defer=False)(variables.model_variables)
api("tf.compat.v1.moving_average_variables", defer=False)(variables.moving_average_variables)
api("tf.compat.v1.is_variable_initialized", defer=False)(variables.is_variable_initialized)
api("tf.compat.v1.report_uninitialized_variables", defer=False)(variables.report_uninitialized_variables)
api("tf.compat.v1.assert_variables_initialized", defer=False)(variables.assert_variables_initialized)
api("tf.compat.v1.variable_scope", defer=False)(scopes.variable_scope)
api("tf.compat.v1.variable_op_scope", defer=False)(scopes.variable_op_scope)
api("tf.compat.v1.VariableScope")(scopes.VariableScope)
api("tf.compat.v1.AUTO_REUSE")(scopes.AUTO_REUSE)
api("tf.compat.v1.get_variable", defer=False)(scopes.get_variable)
api("tf.compat.v1.get_local_variable", defer=False)(scopes.get_local_variable)
api("tf.compat.v1.get_variable_scope", defer=False)(scopes.get_variable_scope)
api("tf.compat.v1.no_regularizer", defer=False)(scopes.no_regularizer)
api("tf.compat.v1.make_template")(scopes.Template)

api("tf.compat.v1.train.Optimizer")(optimizers.OptimizerV1)
api("tf.compat.v1.train.get_global_step", defer=False)(steps.get_global_step)
api("tf.compat.v1.train.create_global_step", defer=False)(steps.create_global_step)
api("tf.compat.v1.train.get_or_create_global_step", defer=False)(steps.get_or_create_global_step)
api("tf.compat.v1.train.global_step", defer=False)(steps.global_step)
api("tf.compat.v1.train.Saver")(savers.Saver)
api("tf.compat.v1.train.SaverDef")(savers.SaverDef)
api("tf.compat.v1.train.init_from_checkpoint", defer=False)(savers.init_from_checkpoint)
api("tf.compat.v1.train.Scaffold")(monitors.Scaffold)
api("tf.compat.v1.train.ChiefSessionCreator")(monitors.ChiefSessionCreator)
api("tf.compat.v1.train.MonitoredSession")(monitors.MonitoredSession)
api("tf.compat.v1.train.SingularMonitoredSession")(monitors.SingularMonitoredSession)
api("tf.compat.v1.train.MonitoredTrainingSession", defer=False)(monitors.MonitoredTrainingSession)
api("tf.compat.v1.train.Supervisor")(monitors.Supervisor)
api("tf.compat.v1.train.SessionRunArgs")(hooks.SessionRunArgs)
api("tf.compat.v1.train.SessionRunValues")(hooks.SessionRunValues)
api("tf.compat.v1.train.SessionRunContext")(hooks.SessionRunContext)
api("tf.compat.v1.train.SessionRunHook")(hooks.SessionRunHook)
api("tf.compat.v1.train.SecondOrStepTimer")(hooks.SecondOrStepTimer)
api("tf.compat.v1.train.StopAtStepHook")(hooks.StopAtStepHook)
api("tf.compat.v1.train.NanLossDuringTrainingError")(hooks.NanLossDuringTrainingError)
api("tf.compat.v1.train.NanTensorHook")(hooks.NanTensorHook)
api("tf.compat.v1.train.LoggingTensorHook")(hooks.LoggingTensorHook)
api("tf.compat.v1.train.CheckpointSaverHook")(hooks.CheckpointSaverHook)
api("tf.compat.v1.train.CheckpointSaverListener")(hooks.CheckpointSaverListener)
api("tf.compat.v1.train.SummarySaverHook")(hooks.SummarySaverHook)
api("tf.compat.v1.train.StepCounterHook")(hooks.StepCounterHook)
api("tf.compat.v1.train.FinalOpsHook")(hooks.FinalOpsHook)
api("tf.compat.v1.train.FeedFnHook")(hooks.FeedFnHook)

api("tf.compat.v1.data.Iterator")(iterators.IteratorV1)
api("tf.compat.v1.data.make_one_shot_iterator", defer=False)(iterators.make_one_shot_iterator)
api("tf.compat.v1.data.make_initializable_iterator", defer=False)(iterators.make_initializable_iterator)
api("tf.compat.v1.data.get_output_types", defer=False)(iterators.get_output_types)
api("tf.compat.v1.data.get_output_shapes", defer=False)(iterators.get_output_shapes)
api("tf.compat.v1.FIFOQueue")(queues.FIFOQueue)
api("tf.compat.v1.PaddingFIFOQueue")(queues.PaddingFIFOQueue)
api("tf.compat.v1.RandomShuffleQueue")(queues.RandomShuffleQueue)
api("tf.compat.v1.train.Coordinator")(queues.Coordinator)
api("tf.compat.v1.train.input_producer", defer=False)(queues.input_producer)
api("tf.compat.v1.train.string_input_producer", defer=False)(queues.string_input_producer)
api("tf.compat.v1.train.range_input_producer", defer=False)(queues.range_input_producer)
api("tf.compat.v1.train.slice_input_producer", defer=False)(queues.slice_input_producer)
api("tf.compat.v1.train.shuffle_batch", defer=False)(queues.shuffle_batch)
api("tf.compat.v1.train.QueueRunner")(queues.QueueRunner)
api("tf.compat.v1.train.add_queue_runner", defer=False)(queues.add_queue_runner)
api("tf.compat.v1.train.start_queue_runners", defer=False)(queues.start_queue_runners)
api("tf.compat.v1.train.batch", defer=False)(queues.queue_batch)
api("tf.compat.v1.WholeFileReader")(readers.WholeFileReader)
api("tf.compat.v1.TextLineReader")(readers.TextLineReader)
api("tf.compat.v1.FixedLengthRecordReader")(readers.FixedLengthRecordReader)
api("tf.compat.v1.TFRecordReader")(readers.TFRecordReader)

api("tf.compat.v1.summary.scalar", defer=False)(summaries.scalar_node)
api("tf.compat.v1.summary.histogram", defer=False)(summaries.histogram_node)
api("tf.compat.v1.summary.image", defer=False)(summaries.image_node)
api("tf.compat.v1.summary.audio", defer=False)(summaries.audio_node)
api("tf.compat.v1.summary.text", defer=False)(summaries.text_node)
api("tf.compat.v1.summary.merge", defer=False)(summaries.merge_summaries)
api("tf.compat.v1.summary.merge_all", defer=False)(summaries.merge_all)
api("tf.compat.v1.summary.FileWriter")(FileWriter)

api("tf.compat.v1.flags.FLAGS")(flags.FLAGS)
api("tf.compat.v1.flags.DEFINE_string", defer=False)(flags.DEFINE_string)
api("tf.compat.v1.flags.DEFINE_integer", defer=False)(flags.DEFINE_integer)
api("tf.compat.v1.flags.DEFINE_float", defer=False)(flags.DEFINE_float)
api("tf.compat.v1.flags.DEFINE_enum", defer=False)(flags.DEFINE_enum)
api("tf.compat.v1.flags.DEFINE_list", defer=False)(flags.DEFINE_list)
api("tf.compat.v1.flags.DEFINE_multi_string", defer=False)(flags.DEFINE_multi_string)
api("tf.compat.v1.flags.DEFINE_multi_integer", defer=False)(flags.DEFINE_multi_integer)
api("tf.compat.v1.flags.DEFINE_multi_float", defer=False)(flags.DEFINE_multi_float)
api("tf.compat.v1.flags.mark_flag_as_required", defer=False)(flags.mark_flag_as_required)
api("tf.compat.v1.flags.mark_flags_as_required", defer=False)(flags.mark_flags_as_required)
api("tf.compat.v1.flags.DEFINE_boolean", defer=False)(flags.DEFINE_boolean)
api("tf.compat.v1.app.run", defer=False)(flags.run_app)
api("tf.get_logger", defer=False)(logs.get_logger)
api("tf.compat.v1.logging.set_verbosity", defer=False)(logs.set_verbosity)
api("tf.compat.v1.logging.get_verbosity", defer=False)(logs.get_verbosity)
api("tf.compat.v1.logging.log_if", defer=False)(logs.log_if)
api("tf.compat.v1.logging.log_every_n", defer=False)(logs.log_every_n)
api("tf.compat.v1.logging.log_first_n", defer=False)(logs.log_first_n)
api("tf.compat.v1.logging.DEBUG")(logs.DEBUG)
api("tf.compat.v1.logging.INFO")(logs.INFO)
api("tf.compat.v1.logging.WARN")(logs.WARN)
api("tf.compat.v1.logging.ERROR")(logs.ERROR)
api("tf.compat.v1.logging.FATAL")(logs.FATAL)
api("tf.compat.v1.logging.log", defer=False)(logs.log_at)
api("tf.compat.v1.logging.warning", defer=False)(logs.log_warning)
api("tf.compat.v1.logging.debug", defer=False)(logs.log_debug)
api("tf.compat.v1.logging.info", defer=False)(logs.log_info)
api("tf.compat.v1.logging.error", defer=False)(logs.log_error)
api("tf.compat.v1.logging.fatal", defer=False)(logs.log_fatal)


@api("tf.compat.v1.get_static_value", defer=False)
def get_static_value(tensor: Any, partial: bool = False) -> Any:
    if is_building():
        return ops.constant_value(tensor, partial)
    return None if isinstance(tensor, Variable) else tensor.numpy() if isinstance(tensor, Tensor) else tensor
