import audit.commitments
import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('memory', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Demo',
            fields=[
                ('workspace', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='demo', serialize=False, to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Mailbox',
            fields=[
                ('actor', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='mailbox', serialize=False, to='memory.actor')),
                ('told_through', models.DateTimeField(help_text='The last critical arrival they were told of.', null=True)),
                ('chased_through', models.DateTimeField(help_text='The last one they were told is overdue.', null=True)),
                ('wants_digest', models.BooleanField(default=True)),
                ('digest_on', models.DateField(help_text="The day of the last digest, in the workspace's zone.", null=True)),
                ('sent_at', models.DateTimeField(null=True)),
                ('failed_at', models.DateTimeField(help_text='Null once a later mail has gone out.', null=True)),
                ('failure', models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name='Erasure',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('at', models.DateTimeField()),
                ('kind', models.CharField(help_text='fact, episode, subject or actor', max_length=8)),
                ('target', models.UUIDField()),
                ('counts', models.JSONField()),
                ('reason', models.TextField()),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('purpose', models.CharField(choices=[('sign_in', 'sign_in'), ('invitation', 'invitation'), ('setup', 'setup')], max_length=16)),
                ('delegated', models.BooleanField(default=False, help_text='Someone other than the person may be using it.')),
                ('email', models.EmailField(blank=True, help_text='Where an invitation was sent, until it is accepted.', max_length=254)),
                ('expires_at', models.DateTimeField()),
                ('used_at', models.DateTimeField(null=True)),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='links', to='memory.actor')),
                ('issuer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.actor')),
            ],
        ),
        migrations.CreateModel(
            name='Reassessment',
            fields=[
                ('fact', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='memory.fact')),
                ('due_at', models.DateTimeField(db_index=True)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='StoredReply',
            fields=[
                ('id', models.BigAutoField(primary_key=True, serialize=False)),
                ('key', models.CharField(help_text="A hash, since a key is the caller's own text.", max_length=64)),
                ('request', models.CharField(help_text='A hash of the path and body.', max_length=64)),
                ('status', models.PositiveSmallIntegerField()),
                ('body', models.TextField(blank=True, help_text='Blank if it held a secret, or words that have been erased.')),
                ('at', models.DateTimeField(db_index=True)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.actor')),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('version', models.PositiveSmallIntegerField(default=1)),
                ('by_command', models.BooleanField(default=False, help_text='The command reads the file; no job does.')),
                ('stage', models.CharField(choices=[('checking', 'checking'), ('previewed', 'previewed'), ('importing', 'importing'), ('imported', 'imported'), ('endorsing', 'endorsing'), ('stopped', 'stopped')], max_length=12)),
                ('revision', models.PositiveIntegerField(default=1, help_text='Moves whenever the options do.')),
                ('done', models.PositiveIntegerField(default=0)),
                ('total', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('changed_at', models.DateTimeField(auto_now_add=True)),
                ('name', models.CharField(blank=True, max_length=255)),
                ('options', models.JSONField(default=dict)),
                ('report', models.JSONField(default=dict)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.actor')),
                ('endorser', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.actor')),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='UploadedFact',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('fact', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='memory.fact')),
                ('upload', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='facts', to='endorsement.upload')),
            ],
        ),
        migrations.CreateModel(
            name='UploadPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('data', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='endorsement.upload')),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('url', models.TextField()),
                ('secret', models.CharField(max_length=100)),
                ('events', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(choices=[('proposals', 'proposals'), ('decisions', 'decisions'), ('conflicts', 'conflicts'), ('checkpoints', 'checkpoints')], max_length=16), size=None)),
                ('active', models.BooleanField(default=True)),
                ('created_at', models.DateTimeField()),
                ('next_entry', models.BigIntegerField(help_text='Index of the first ledger entry not yet looked at.')),
                ('last_checkpoint', models.BigIntegerField(help_text='Id of the last checkpoint looked at.')),
                ('failures', models.PositiveIntegerField(default=0, help_text='Attempts that have failed in a row.')),
                ('resting_until', models.DateTimeField(help_text='Nothing is sent to it before then.', null=True)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('number', models.BigIntegerField(help_text="Its place in its webhook's log.")),
                ('type', models.CharField(max_length=32)),
                ('body', models.TextField(help_text='Exactly what is sent, the same in every attempt.')),
                ('created_at', models.DateTimeField(db_index=True)),
                ('status', models.CharField(choices=[('pending', 'pending'), ('delivered', 'delivered'), ('failed', 'failed')], default='pending', max_length=10)),
                ('due_at', models.DateTimeField(help_text='Null once it is no longer pending.', null=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('attempted_at', models.DateTimeField(null=True)),
                ('response_status', models.PositiveSmallIntegerField(null=True)),
                ('error', models.CharField(blank=True, max_length=200)),
                ('webhook', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='endorsement.webhook')),
            ],
        ),
        migrations.CreateModel(
            name='Acknowledgement',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('at', models.DateTimeField()),
                ('found_at', models.DateTimeField()),
                ('total', models.BigIntegerField(help_text='How many findings there were; not all need be listed.')),
                ('mended', models.BooleanField(help_text='The log itself was damaged, and was made a sound tree again.')),
                ('note', models.TextField()),
                ('findings', models.JSONField(default=list)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
            options={
                'indexes': [models.Index(fields=['workspace', 'entry'], name='acknowledgement_in_order')],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='acknowledgement',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD);\n                becomes := to_jsonb(NEW);\n                IF was = becomes OR (\n                    was - ARRAY[\'note\', \'findings\', \'salt\'] = becomes - ARRAY[\'note\', \'findings\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'note\', \'findings\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='285028cc55339a8f52f894bae37bfb04b18e5a1e', operation='UPDATE', pgid='pgtrigger_immutable_e6674', table='endorsement_acknowledgement', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='acknowledgement',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='445271d21a8b1ed096274e4302ce54e31cd33ec1', operation='DELETE', pgid='pgtrigger_never_deleted_9407d', table='endorsement_acknowledgement', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='erasure',
            index=models.Index(fields=['workspace', 'entry'], name='erasure_in_order'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='erasure',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD);\n                becomes := to_jsonb(NEW);\n                IF was = becomes OR (\n                    was - ARRAY[\'reason\', \'salt\'] = becomes - ARRAY[\'reason\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'reason\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='62317c9b15c8b930fb58d865324c67e0ff96f30a', operation='UPDATE', pgid='pgtrigger_immutable_23633', table='endorsement_erasure', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='erasure',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='ae6198b55f8d65f03e8c9f8b9178b85a39e5707c', operation='DELETE', pgid='pgtrigger_never_deleted_eeda0', table='endorsement_erasure', when='BEFORE')),
        ),
        migrations.AddConstraint(
            model_name='storedreply',
            constraint=models.UniqueConstraint(fields=('actor', 'key'), name='one_reply_per_key'),
        ),
        migrations.AddIndex(
            model_name='uploadedfact',
            index=models.Index(fields=['upload', 'id'], name='uploaded_in_order'),
        ),
        migrations.AddConstraint(
            model_name='uploadedfact',
            constraint=models.UniqueConstraint(fields=('upload', 'fact'), name='uploaded_once'),
        ),
        migrations.AddIndex(
            model_name='delivery',
            index=models.Index(condition=models.Q(('due_at__isnull', False)), fields=['webhook', 'due_at', 'number'], name='delivery_due'),
        ),
        migrations.AddConstraint(
            model_name='delivery',
            constraint=models.UniqueConstraint(fields=('webhook', 'number'), name='delivery_number'),
        ),
    ]
