import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Log',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('size', models.BigIntegerField(default=0)),
                ('frontier', models.BinaryField(default=b'')),
                ('last_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('pk', models.CompositePrimaryKey('log_id', 'index', blank=True, editable=False, primary_key=True, serialize=False)),
                ('index', models.BigIntegerField()),
                ('type', models.TextField()),
                ('at', models.DateTimeField()),
                ('actor', models.UUIDField()),
                ('object', models.UUIDField()),
                ('leaf', models.BinaryField()),
                ('nodes', models.BinaryField()),
                ('stamp', models.BinaryField()),
                ('log', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='audit.log')),
            ],
            options={
                'verbose_name_plural': 'entries',
            },
        ),
        migrations.CreateModel(
            name='Checkpoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('size', models.BigIntegerField()),
                ('note', models.TextField()),
                ('signed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('abandoned', models.BooleanField(default=False)),
                ('log', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='checkpoints', to='audit.log')),
            ],
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='log',
            trigger=pgtrigger.compiler.Trigger(name='no_delete', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='340cec222a99ebd38c0828a81f2e0ffedeab279d', operation='DELETE', pgid='pgtrigger_no_delete_63ca8', table='audit_log', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='log',
            trigger=pgtrigger.compiler.Trigger(name='only_grows', sql=pgtrigger.compiler.UpsertTriggerSql(condition='WHEN (NEW."size" <= (OLD."size"))', func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;", hash='6bbe2a404ff0de077700dca9cb5023fb3e78f37c', operation='UPDATE', pgid='pgtrigger_only_grows_0c207', table='audit_log', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='log',
            trigger=pgtrigger.compiler.Trigger(name='no_truncate', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION USING MESSAGE = 'Cannot truncate ' || TG_TABLE_NAME;", hash='9dad4ec21336f9e6c462cd5ec8240029889436ff', level='STATEMENT', operation='TRUNCATE', pgid='pgtrigger_no_truncate_ce1b6', table='audit_log', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['log', 'object', 'index'], name='entry_by_object'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['log', 'type', 'index'], name='entry_by_type'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['log', 'actor', 'index'], name='entry_by_actor'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='entry',
            trigger=pgtrigger.compiler.Trigger(name='append_only', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;", hash='1b389f8260e22d0fbf38b4ff1e20214212b176ee', operation='UPDATE OR DELETE', pgid='pgtrigger_append_only_a6b88', table='audit_entry', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='entry',
            trigger=pgtrigger.compiler.Trigger(name='no_truncate', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION USING MESSAGE = 'Cannot truncate ' || TG_TABLE_NAME;", hash='9664c58d574c568dccc31a4625dc4c245ab5fda7', level='STATEMENT', operation='TRUNCATE', pgid='pgtrigger_no_truncate_32091', table='audit_entry', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='checkpoint',
            index=models.Index(fields=['log', 'size'], name='checkpoint_by_size'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='checkpoint',
            trigger=pgtrigger.compiler.Trigger(name='append_only', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;", hash='d8ad92bdef105590e945d427475bc902c22dac79', operation='UPDATE OR DELETE', pgid='pgtrigger_append_only_92e06', table='audit_checkpoint', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='checkpoint',
            trigger=pgtrigger.compiler.Trigger(name='no_truncate', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION USING MESSAGE = 'Cannot truncate ' || TG_TABLE_NAME;", hash='b42264ecc520881a7593c53b3d01ca32e42ac60e', level='STATEMENT', operation='TRUNCATE', pgid='pgtrigger_no_truncate_bfd75', table='audit_checkpoint', when='BEFORE')),
        ),
    ]
