import audit.commitments
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.comparison
import memory.models.index
import pgtrigger.compiler
import pgtrigger.migrations
import pgvector.django.halfvec
import pgvector.django.indexes
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Account',
            fields=[
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('email', models.EmailField(max_length=254, null=True, unique=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fact_id', models.UUIDField(unique=True)),
                ('workspace_id', models.UUIDField(db_index=True)),
                ('subject_id', models.UUIDField()),
                ('domain_id', models.UUIDField()),
                ('failures', models.PositiveSmallIntegerField(db_default=0)),
                ('retry_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Domain',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('name', models.CharField(max_length=64)),
                ('critical', models.BooleanField(default=False)),
                ('approvals', models.PositiveSmallIntegerField(default=1)),
                ('support_needed', models.PositiveIntegerField(default=3, null=True)),
                ('stability_minutes', models.PositiveIntegerField(default=60)),
                ('recheck_days', models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Subject',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('key', models.CharField(max_length=200)),
                ('name', models.CharField(blank=True, max_length=200)),
                ('aliases', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None)),
                ('created_at', models.DateTimeField()),
                ('confirmed_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='TallyMark',
            fields=[
                ('workspace_id', models.UUIDField(primary_key=True, serialize=False)),
                ('entries', models.BigIntegerField(default=0)),
                ('at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Workspace',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('name', models.CharField(max_length=100, unique=True)),
                ('time_zone', models.CharField(default='UTC', max_length=64)),
                ('many_valued', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), help_text='Attributes that can hold several values at once.', size=None)),
                ('terms', models.JSONField(default=dict, help_text="The workspace's own words, each with the food it names.")),
                ('created_at', models.DateTimeField()),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Actor',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('name', models.CharField(max_length=100)),
                ('capacity', models.CharField(blank=True, max_length=100)),
                ('role', models.CharField(choices=[('admin', 'admin'), ('reviewer', 'reviewer'), ('member', 'member'), ('support', 'support'), ('auditor', 'auditor'), ('agent', 'agent'), ('provisioner', 'provisioner'), ('job', 'job'), ('operator', 'operator')], max_length=16)),
                ('trust', models.CharField(choices=[('low', 'low'), ('medium', 'medium'), ('high', 'high')], max_length=8)),
                ('active', models.BooleanField(default=True)),
                ('subject_ids', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), help_text='Null grants every subject.', null=True, size=None)),
                ('domain_ids', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), help_text='Null grants every domain.', null=True, size=None)),
                ('check_all', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField()),
                ('account', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='actors', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Episode',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('channel', models.CharField(choices=[('web', 'web'), ('api', 'api'), ('mcp', 'mcp'), ('cli', 'cli'), ('import', 'import'), ('job', 'job')], max_length=8)),
                ('kind', models.CharField(max_length=40)),
                ('speaker', models.CharField(blank=True, max_length=200)),
                ('text', models.TextField()),
                ('uri', models.TextField(blank=True)),
                ('digest', models.CharField(help_text='Equal for the same evidence sent again.', max_length=64)),
                ('steering', models.BooleanField()),
                ('occurred_at', models.DateTimeField(null=True)),
                ('recorded_at', models.DateTimeField()),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('subject', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='episodes', to='memory.subject')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Fact',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('channel', models.CharField(choices=[('web', 'web'), ('api', 'api'), ('mcp', 'mcp'), ('cli', 'cli'), ('import', 'import'), ('job', 'job')], max_length=8)),
                ('process', models.CharField(blank=True, max_length=100)),
                ('source_trust', models.CharField(choices=[('low', 'low'), ('medium', 'medium'), ('high', 'high')], max_length=8)),
                ('epistemic', models.CharField(choices=[('observed', 'observed'), ('reported', 'reported'), ('inferred', 'inferred'), ('hypothesized', 'hypothesized'), ('summary', 'summary'), ('procedural', 'procedural')], max_length=12)),
                ('text', models.TextField()),
                ('attribute', models.CharField(blank=True, max_length=200)),
                ('attribute_key', models.TextField(blank=True, help_text='The attribute, apart from case and spacing.')),
                ('value', models.JSONField(null=True)),
                ('rule', models.JSONField(null=True)),
                ('falsified_by', models.TextField(blank=True)),
                ('metadata', models.JSONField(default=dict)),
                ('fingerprint', models.CharField(help_text='Equal for repeats of one claim.', max_length=64)),
                ('steering', models.BooleanField()),
                ('suggested_rule', models.JSONField(null=True)),
                ('allergens', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, help_text="Foods that the words call an allergy; '' if unnamed.", size=None)),
                ('valid_from', models.DateTimeField(null=True)),
                ('valid_until', models.DateTimeField(null=True)),
                ('recheck_at', models.DateTimeField(null=True)),
                ('derived_from', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None)),
                ('replaces', models.UUIDField(null=True)),
                ('recorded_at', models.DateTimeField()),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('domain', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.domain')),
                ('subject', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='facts', to='memory.subject')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('workspace_id', models.UUIDField()),
                ('subject_id', models.UUIDField()),
                ('fact_id', models.UUIDField(null=True)),
                ('episode_id', models.UUIDField(null=True)),
                ('witness_id', models.UUIDField(help_text='Who recorded the evidence.', null=True)),
                ('start', models.PositiveIntegerField()),
                ('stop', models.PositiveIntegerField()),
                ('covered', models.BooleanField(help_text='A passage with evidence has held the same words from the start.')),
                ('known_from', models.DateTimeField()),
                ('dated', models.DateTimeField(help_text='When it was said, or else when it was recorded.')),
                ('terms', models.TextField()),
                ('cited_terms', models.TextField(help_text='Those of the evidence, and of the date.')),
                ('model', models.TextField(help_text='What made the vector. Empty until something has.')),
                ('dimensions', models.PositiveSmallIntegerField(null=True)),
                ('vector', pgvector.django.halfvec.HalfVectorField(null=True)),
                ('failures', models.PositiveSmallIntegerField(db_default=0)),
                ('retry_at', models.DateTimeField(null=True)),
                ('large', models.BooleanField(db_default=False, help_text='Its subject is too large to scan.')),
            ],
            options={
                'indexes': [models.Index(fields=['fact_id'], name='passage_by_fact'), models.Index(condition=models.Q(('episode_id__isnull', False)), fields=['episode_id'], name='passage_by_episode'), models.Index(fields=['subject_id', 'large'], name='passage_by_subject'), models.Index(fields=['model', 'workspace_id'], name='passage_by_model'), django.contrib.postgres.indexes.GinIndex(memory.models.index.AllTerms('terms', 'cited_terms'), condition=models.Q(('large', True)), fastupdate=False, name='passage_keywords'), pgvector.django.indexes.HnswIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.comparison.Cast('vector', pgvector.django.halfvec.HalfVectorField(dimensions=384)), name='halfvec_ip_ops'), condition=models.Q(('dimensions', 384), ('large', True)), name='passage_graph_384'), pgvector.django.indexes.HnswIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.comparison.Cast('vector', pgvector.django.halfvec.HalfVectorField(dimensions=768)), name='halfvec_ip_ops'), condition=models.Q(('dimensions', 768), ('large', True)), name='passage_graph_768'), pgvector.django.indexes.HnswIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.comparison.Cast('vector', pgvector.django.halfvec.HalfVectorField(dimensions=1024)), name='halfvec_ip_ops'), condition=models.Q(('dimensions', 1024), ('large', True)), name='passage_graph_1024')],
            },
        ),
        migrations.CreateModel(
            name='Conflict',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('certainty', models.CharField(choices=[('firm', 'firm'), ('suspected', 'suspected')], max_length=10)),
                ('opened_at', models.DateTimeField()),
                ('subject', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='conflicts', to='memory.subject')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(primary_key=True, serialize=False)),
                ('workspace_id', models.UUIDField()),
                ('subject_id', models.UUIDField(null=True)),
                ('domain_id', models.UUIDField(null=True)),
                ('counts', models.JSONField()),
                ('ids', models.JSONField(help_text='For each count, some of the ids behind it.')),
                ('stale_at', models.DateTimeField(help_text='When time alone next changes a count.', null=True)),
            ],
            options={
                'indexes': [models.Index(fields=['workspace_id', 'subject_id'], name='tally_by_subject'), models.Index(fields=['workspace_id', 'stale_at'], name='tally_going_stale')],
            },
        ),
        migrations.CreateModel(
            name='Verification',
            fields=[
                ('workspace', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='memory.workspace')),
                ('verified_at', models.DateTimeField()),
                ('entries', models.BigIntegerField()),
                ('rows', models.BigIntegerField()),
                ('intact', models.BooleanField()),
            ],
        ),
        migrations.AddField(
            model_name='subject',
            name='workspace',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace'),
        ),
        migrations.CreateModel(
            name='ReceiptSeal',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('count', models.PositiveIntegerField()),
                ('root', models.CharField(max_length=64)),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
                ('forgotten', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, help_text='Receipts whose request was erased.', size=None)),
                ('expired_at', models.DateTimeField(help_text='When retention deleted its receipts.', null=True)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('channel', models.CharField(max_length=8)),
                ('kind', models.CharField(help_text='recall or check', max_length=8)),
                ('at', models.DateTimeField()),
                ('subjects', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), help_text='Every subject read, groups and members included.', size=None)),
                ('facts', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ('served', models.JSONField(help_text="Each fact's id, version, verdict and the list that it came in.")),
                ('answer', models.CharField(blank=True, max_length=12)),
                ('decision', models.CharField(blank=True, max_length=8)),
                ('vocabulary', models.CharField(blank=True, max_length=100)),
                ('request', models.JSONField(help_text="The caller's words: keys, query and items.", null=True)),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('commitment', models.CharField(db_default='', help_text='To the request, made on sealing.', max_length=64)),
                ('actor', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('seal', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='receipts', to='memory.receiptseal')),
                ('workspace', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('known_from', models.DateTimeField()),
                ('known_until', models.DateTimeField(null=True)),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='members', to='memory.subject')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='memberships', to='memory.subject')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='IntegrityFailure',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('subject_id', models.UUIDField(help_text='Null when the whole workspace is in doubt.', null=True)),
                ('found_at', models.DateTimeField()),
                ('acknowledged_at', models.DateTimeField(null=True)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='FactState',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('sequence', models.PositiveIntegerField()),
                ('version', models.PositiveIntegerField(help_text='Moves only with what a decision depends on.')),
                ('known_from', models.DateTimeField()),
                ('known_until', models.DateTimeField(null=True)),
                ('event', models.CharField(max_length=32)),
                ('role', models.CharField(choices=[('admin', 'admin'), ('reviewer', 'reviewer'), ('member', 'member'), ('support', 'support'), ('auditor', 'auditor'), ('agent', 'agent'), ('provisioner', 'provisioner'), ('job', 'job'), ('operator', 'operator')], max_length=16)),
                ('capacity', models.CharField(blank=True, max_length=100)),
                ('path', models.CharField(blank=True, choices=[('browser', 'browser'), ('api', 'api'), ('delegated', 'delegated'), ('upload', 'upload')], max_length=10)),
                ('note', models.TextField(blank=True)),
                ('standing', models.CharField(choices=[('endorsed', 'endorsed'), ('corroborated', 'corroborated'), ('context', 'context'), ('provisional', 'provisional'), ('quarantined', 'quarantined'), ('rejected', 'rejected'), ('revoked', 'revoked'), ('withdrawn', 'withdrawn'), ('erased', 'erased')], max_length=12)),
                ('critical', models.BooleanField()),
                ('valid_from', models.DateTimeField(null=True)),
                ('valid_until', models.DateTimeField(null=True)),
                ('not_before', models.DateTimeField(help_text='The earliest that an unknown start can be.', null=True)),
                ('superseded_by', models.UUIDField(null=True)),
                ('corrected', models.BooleanField(default=False, help_text='Its successor replaces it for all its period.')),
                ('corrects', models.UUIDField(null=True)),
                ('replaces', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, help_text='Facts that writers say it replaces.', size=None)),
                ('ends_rules', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, help_text='Rules its corrector agreed to end.', size=None)),
                ('review', models.CharField(blank=True, choices=[('proposed', 'proposed'), ('decided_before', 'decided_before'), ('challenged', 'challenged'), ('premise_withdrawn', 'premise_withdrawn'), ('recheck', 'recheck'), ('rule_ending', 'rule_ending')], max_length=20)),
                ('queued_at', models.DateTimeField(null=True)),
                ('audience', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, help_text='Whose context it is; empty for all.', size=None)),
                ('sourced', models.BooleanField(default=False)),
                ('challenged', models.BooleanField(default=False)),
                ('premise_withdrawn', models.BooleanField(default=False)),
                ('recheck_at', models.DateTimeField(null=True)),
                ('end_reviewed', models.BooleanField(default=False, help_text='Its end has been put before a person.')),
                ('no_rule_applies', models.BooleanField(default=False)),
                ('approvals', django.contrib.postgres.fields.ArrayField(base_field=models.PositiveIntegerField(), default=list, size=None)),
                ('pending', django.contrib.postgres.fields.ArrayField(base_field=models.PositiveIntegerField(), default=list, size=None)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('domain', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.domain')),
                ('fact', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='states', to='memory.fact')),
                ('subject', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.subject')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Evidence',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('channel', models.CharField(choices=[('web', 'web'), ('api', 'api'), ('mcp', 'mcp'), ('cli', 'cli'), ('import', 'import'), ('job', 'job')], max_length=8)),
                ('stance', models.CharField(choices=[('supports', 'supports'), ('contradicts', 'contradicts')], max_length=12)),
                ('epistemic', models.CharField(choices=[('observed', 'observed'), ('reported', 'reported'), ('inferred', 'inferred'), ('hypothesized', 'hypothesized'), ('summary', 'summary'), ('procedural', 'procedural')], max_length=12)),
                ('trust', models.CharField(choices=[('low', 'low'), ('medium', 'medium'), ('high', 'high')], max_length=8)),
                ('outcome', models.BooleanField(default=False, help_text='Reports how a procedure turned out.')),
                ('quote', models.TextField(blank=True)),
                ('recorded_at', models.DateTimeField()),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('episode', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='citations', to='memory.episode')),
                ('fact', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='evidence', to='memory.fact')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.AddField(
            model_name='domain',
            name='workspace',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace'),
        ),
        migrations.CreateModel(
            name='ConflictState',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('sequence', models.PositiveIntegerField()),
                ('version', models.PositiveIntegerField()),
                ('known_from', models.DateTimeField()),
                ('known_until', models.DateTimeField(null=True)),
                ('event', models.CharField(max_length=32)),
                ('role', models.CharField(choices=[('admin', 'admin'), ('reviewer', 'reviewer'), ('member', 'member'), ('support', 'support'), ('auditor', 'auditor'), ('agent', 'agent'), ('provisioner', 'provisioner'), ('job', 'job'), ('operator', 'operator')], max_length=16)),
                ('capacity', models.CharField(blank=True, max_length=100)),
                ('path', models.CharField(blank=True, choices=[('browser', 'browser'), ('api', 'api'), ('delegated', 'delegated'), ('upload', 'upload')], max_length=10)),
                ('note', models.TextField(blank=True)),
                ('facts', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ('open', models.BooleanField()),
                ('outcome', models.CharField(blank=True, choices=[('keep', 'keep'), ('changed', 'changed'), ('both', 'both'), ('neither', 'neither')], max_length=8)),
                ('winner', models.UUIDField(null=True)),
                ('effective_at', models.DateTimeField(null=True)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.actor')),
                ('conflict', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='states', to='memory.conflict')),
                ('subject', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.subject')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('entry', models.BigIntegerField(help_text='Index of the ledger entry that last wrote this row.')),
                ('salt', models.BinaryField(default=audit.commitments.new_salt, null=True)),
                ('digest', models.CharField(max_length=64)),
                ('hint', models.CharField(help_text='The last characters, to tell tokens apart.', max_length=8)),
                ('delegated', models.BooleanField(default=False, help_text='Held by a host application for a person.')),
                ('created_at', models.DateTimeField()),
                ('revoked_at', models.DateTimeField(null=True)),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='tokens', to='memory.actor')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='memory.workspace')),
            ],
            options={
                'indexes': [models.Index(fields=['digest'], name='token_digest')],
            },
        ),
        migrations.AddIndex(
            model_name='subject',
            index=models.Index(fields=['workspace', 'key'], name='subject_by_key'),
        ),
        migrations.AddConstraint(
            model_name='subject',
            constraint=models.UniqueConstraint(condition=models.Q(('key', ''), _negated=True), fields=('workspace', 'key'), name='subject_key'),
        ),
        migrations.AddIndex(
            model_name='receiptseal',
            index=models.Index(fields=['workspace', 'expired_at', 'last_at'], name='seal_by_age'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=models.Index(condition=models.Q(('seal', None)), fields=['workspace', 'at'], name='receipt_unsealed'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=models.Index(fields=['workspace', 'at'], name='receipt_in_order'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=models.Index(condition=models.Q(('seal__isnull', False)), fields=['seal'], name='receipt_by_seal'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=django.contrib.postgres.indexes.GinIndex(condition=models.Q(('seal__isnull', False)), fields=['facts'], name='receipt_by_fact'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=django.contrib.postgres.indexes.GinIndex(condition=models.Q(('seal__isnull', False)), fields=['subjects'], name='receipt_by_subject'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(condition=models.Q(('known_until', None)), fields=('member', 'group'), name='member_once'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.CheckConstraint(condition=models.Q(('member', models.F('group')), _negated=True), name='not_own_group'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(fields=['subject', 'standing'], name='state_by_subject'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(fields=['workspace', 'entry'], name='state_in_order'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(fields=['workspace', 'event', 'known_from'], name='state_by_event'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('known_until', None)), fields=['workspace', 'standing', 'entry'], name='state_by_standing'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('known_until', None), models.Q(('review', ''), _negated=True)), fields=['workspace', '-critical', 'queued_at'], name='state_queue'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('known_until', None), ('review__in', ['challenged', 'premise_withdrawn', 'recheck', 'rule_ending'])), fields=['workspace', '-critical', 'queued_at'], name='state_second_looks'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('event__in', ['fact.endorsed', 'fact.reconfirmed', 'fact.approved', 'fact.rejected', 'fact.revoked', 'fact.ended', 'fact.kept_for_now', 'fact.undone'])), fields=['workspace', 'entry'], name='state_decisions'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('known_until', None), models.Q(('review', ''), _negated=True)), fields=['subject'], name='state_queue_by_subject'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('known_until', None), ('recheck_at__isnull', False)), fields=['recheck_at'], name='state_rechecks'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('known_until', None), ('critical', True), ('end_reviewed', False), ('valid_until__isnull', False)), fields=['valid_until'], name='state_endings'),
        ),
        migrations.AddIndex(
            model_name='factstate',
            index=models.Index(condition=models.Q(('corrects__isnull', False)), fields=['corrects'], name='state_corrections'),
        ),
        migrations.AddConstraint(
            model_name='factstate',
            constraint=models.UniqueConstraint(fields=('fact', 'sequence'), name='state_sequence'),
        ),
        migrations.AddConstraint(
            model_name='factstate',
            constraint=models.UniqueConstraint(condition=models.Q(('known_until', None)), fields=('fact',), name='one_current_state'),
        ),
        migrations.AddConstraint(
            model_name='factstate',
            constraint=models.CheckConstraint(condition=models.Q(('standing__in', ['endorsed', 'corroborated', 'context', 'provisional', 'quarantined', 'rejected', 'revoked', 'withdrawn', 'erased'])), name='known_standing'),
        ),
        migrations.AddConstraint(
            model_name='factstate',
            constraint=models.CheckConstraint(condition=models.Q(('valid_from__lt', models.F('valid_until'))), name='ends_after_start'),
        ),
        migrations.AddConstraint(
            model_name='factstate',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('standing', 'endorsed'), _negated=True), models.Q(('approvals', []), _negated=True), _connector='OR'), name='endorsed_by_someone'),
        ),
        migrations.AddConstraint(
            model_name='factstate',
            constraint=models.CheckConstraint(condition=models.Q(('critical', True), ('standing__in', ['context', 'corroborated']), _negated=True), name='critical_needs_a_person'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='factstate',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD) - CASE WHEN OLD.known_until IS NULL THEN \'known_until\' ELSE \'\' END;\n                becomes := to_jsonb(NEW) - CASE WHEN OLD.known_until IS NULL THEN \'known_until\' ELSE \'\' END;\n                IF was = becomes OR (\n                    was - ARRAY[\'note\', \'capacity\', \'salt\'] = becomes - ARRAY[\'note\', \'capacity\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'note\', \'capacity\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='160585f81ce59acbca7d1ae742240851ac204ed7', operation='UPDATE', pgid='pgtrigger_immutable_14e6b', table='memory_factstate', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='factstate',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='d92caaf13adf0390bb0e0741b02544ba14d7c3a1', operation='DELETE', pgid='pgtrigger_never_deleted_01aa4', table='memory_factstate', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='factstate',
            trigger=pgtrigger.compiler.Trigger(name='only_people_endorse', sql=pgtrigger.compiler.UpsertTriggerSql(condition='WHEN (NEW."standing" = \'endorsed\')', func="\n                    IF EXISTS (\n                        SELECT FROM memory_factstate\n                        WHERE fact_id = NEW.fact_id AND sequence = NEW.sequence - 1 AND standing = 'endorsed'\n                    ) OR EXISTS (\n                        SELECT FROM memory_actor\n                        WHERE id = NEW.actor_id AND workspace_id = NEW.workspace_id AND active\n                          AND role IN ('admin', 'reviewer', 'member')\n                    ) THEN\n                        RETURN NEW;\n                    END IF;\n                    RAISE EXCEPTION 'Only a person with authority can endorse';\n                ", hash='a9f0e16b14685ddba5fc66125c0b8fe4dffdbc22', operation='INSERT', pgid='pgtrigger_only_people_endorse_3f4b5', table='memory_factstate', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='factstate',
            trigger=pgtrigger.compiler.Trigger(name='is_in_the_ledger', sql=pgtrigger.compiler.UpsertTriggerSql(constraint='CONSTRAINT', func="\n                    IF NOT EXISTS (\n                        SELECT FROM audit_entry\n                        WHERE log_id = NEW.workspace_id AND index = NEW.entry AND object = NEW.fact_id\n                    ) THEN\n                        RAISE EXCEPTION 'A change of belief needs its ledger entry';\n                    END IF;\n                    RETURN NULL;\n                ", hash='20e55fcec55e7025ec6094cef2041f552f77ca7f', operation='INSERT', pgid='pgtrigger_is_in_the_ledger_41413', table='memory_factstate', timing='DEFERRABLE INITIALLY DEFERRED', when='AFTER')),
        ),
        migrations.AddIndex(
            model_name='fact',
            index=models.Index(fields=['workspace', 'entry'], name='fact_in_order'),
        ),
        migrations.AddIndex(
            model_name='fact',
            index=models.Index(fields=['subject', 'fingerprint'], name='fact_repeats'),
        ),
        migrations.AddIndex(
            model_name='fact',
            index=models.Index(condition=models.Q(('attribute_key', ''), _negated=True), fields=['subject', 'attribute_key'], name='fact_rivals'),
        ),
        migrations.AddIndex(
            model_name='fact',
            index=models.Index(condition=models.Q(('rule__isnull', False), models.Q(('allergens', []), _negated=True), _connector='OR'), fields=['subject'], name='fact_safeguards'),
        ),
        migrations.AddIndex(
            model_name='fact',
            index=django.contrib.postgres.indexes.GinIndex(condition=models.Q(('derived_from', []), _negated=True), fields=['derived_from'], name='fact_dependants'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='fact',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD);\n                becomes := to_jsonb(NEW);\n                IF was = becomes OR (\n                    was - ARRAY[\'text\', \'attribute\', \'attribute_key\', \'value\', \'rule\', \'falsified_by\', \'metadata\', \'process\', \'fingerprint\', \'suggested_rule\', \'allergens\', \'salt\'] = becomes - ARRAY[\'text\', \'attribute\', \'attribute_key\', \'value\', \'rule\', \'falsified_by\', \'metadata\', \'process\', \'fingerprint\', \'suggested_rule\', \'allergens\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'text\', \'attribute\', \'attribute_key\', \'value\', \'rule\', \'falsified_by\', \'metadata\', \'process\', \'fingerprint\', \'suggested_rule\', \'allergens\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='799c94098a314545dc539c07d47c026aa88e859f', operation='UPDATE', pgid='pgtrigger_immutable_81431', table='memory_fact', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='fact',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='592679e51b9462e39349cbb4e04a0d1795e2746e', operation='DELETE', pgid='pgtrigger_never_deleted_0bad4', table='memory_fact', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='evidence',
            index=models.Index(fields=['workspace', 'entry'], name='evidence_in_order'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='evidence',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD);\n                becomes := to_jsonb(NEW);\n                IF was = becomes OR (\n                    was - ARRAY[\'quote\', \'salt\'] = becomes - ARRAY[\'quote\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'quote\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='9f1f206f56db68a7ead64705d004e010b5fffe65', operation='UPDATE', pgid='pgtrigger_immutable_6175b', table='memory_evidence', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='evidence',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='178e85a33f4711ffb1453cea9f2f61bf86654856', operation='DELETE', pgid='pgtrigger_never_deleted_5da40', table='memory_evidence', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='episode',
            index=models.Index(fields=['subject', 'entry'], name='episode_by_subject'),
        ),
        migrations.AddIndex(
            model_name='episode',
            index=models.Index(fields=['workspace', 'entry'], name='episode_in_order'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='episode',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD);\n                becomes := to_jsonb(NEW);\n                IF was = becomes OR (\n                    was - ARRAY[\'kind\', \'speaker\', \'text\', \'uri\', \'digest\', \'salt\'] = becomes - ARRAY[\'kind\', \'speaker\', \'text\', \'uri\', \'digest\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'kind\', \'speaker\', \'text\', \'uri\', \'digest\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='e6c1dc81a1274d01eb0e80bb35bb1a58fd958e42', operation='UPDATE', pgid='pgtrigger_immutable_966df', table='memory_episode', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='episode',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='dd91560a4f014be09326f4d655e7f13c67c4d795', operation='DELETE', pgid='pgtrigger_never_deleted_2c8f4', table='memory_episode', when='BEFORE')),
        ),
        migrations.AddConstraint(
            model_name='domain',
            constraint=models.UniqueConstraint(fields=('workspace', 'name'), name='domain_name'),
        ),
        migrations.AddConstraint(
            model_name='domain',
            constraint=models.CheckConstraint(condition=models.Q(('approvals__in', [1, 2])), name='one_or_two_approvals'),
        ),
        migrations.AddIndex(
            model_name='conflictstate',
            index=django.contrib.postgres.indexes.GinIndex(fastupdate=False, fields=['facts'], name='conflict_by_fact'),
        ),
        migrations.AddIndex(
            model_name='conflictstate',
            index=models.Index(fields=['workspace', 'entry'], name='conflict_state_in_order'),
        ),
        migrations.AddIndex(
            model_name='conflictstate',
            index=models.Index(condition=models.Q(('known_until', None), ('open', True)), fields=['workspace', 'entry'], name='conflict_open'),
        ),
        migrations.AddConstraint(
            model_name='conflictstate',
            constraint=models.UniqueConstraint(fields=('conflict', 'sequence'), name='conflict_sequence'),
        ),
        migrations.AddConstraint(
            model_name='conflictstate',
            constraint=models.UniqueConstraint(condition=models.Q(('known_until', None)), fields=('conflict',), name='one_current_conflict_state'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='conflictstate',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD) - CASE WHEN OLD.known_until IS NULL THEN \'known_until\' ELSE \'\' END;\n                becomes := to_jsonb(NEW) - CASE WHEN OLD.known_until IS NULL THEN \'known_until\' ELSE \'\' END;\n                IF was = becomes OR (\n                    was - ARRAY[\'note\', \'capacity\', \'salt\'] = becomes - ARRAY[\'note\', \'capacity\', \'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'note\', \'capacity\', \'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='28d8410788aa48df3bf3c96595d97d1b12cec2cf', operation='UPDATE', pgid='pgtrigger_immutable_81ae1', table='memory_conflictstate', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='conflictstate',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='a6084bfc73bec8946e61c2c435336b2fe6b46cd7', operation='DELETE', pgid='pgtrigger_never_deleted_5ff4f', table='memory_conflictstate', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='conflict',
            index=models.Index(fields=['workspace', 'entry'], name='conflict_in_order'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='conflict',
            trigger=pgtrigger.compiler.Trigger(name='immutable', sql=pgtrigger.compiler.UpsertTriggerSql(declare='DECLARE was jsonb; becomes jsonb;', func='\n                was := to_jsonb(OLD);\n                becomes := to_jsonb(NEW);\n                IF was = becomes OR (\n                    was - ARRAY[\'salt\'] = becomes - ARRAY[\'salt\'] AND NOT EXISTS (\n                        SELECT FROM jsonb_each(becomes)\n                        WHERE key = ANY(ARRAY[\'salt\']) AND value NOT IN (\'null\', \'""\', \'[]\', \'{}\')\n                    )\n                ) THEN\n                    RETURN NEW;\n                END IF;\n                RAISE EXCEPTION USING MESSAGE = \'Rows of \' || TG_TABLE_NAME || \' are immutable\';\n            ', hash='4d7c1c4e440f3456c81b4e9e233ba2fa4544a711', operation='UPDATE', pgid='pgtrigger_immutable_7cb54', table='memory_conflict', when='BEFORE')),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='conflict',
            trigger=pgtrigger.compiler.Trigger(name='never_deleted', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;", hash='5d833c3d0767ff6bad98ead5fec86295de2726e8', operation='DELETE', pgid='pgtrigger_never_deleted_8c706', table='memory_conflict', when='BEFORE')),
        ),
        migrations.AddIndex(
            model_name='actor',
            index=models.Index(fields=['workspace', 'role'], name='actor_role'),
        ),
        migrations.AddConstraint(
            model_name='actor',
            constraint=models.UniqueConstraint(condition=models.Q(models.Q(('name', ''), _negated=True), models.Q(('role__in', ['job', 'operator']), _negated=True)), fields=('workspace', 'name'), name='actor_name'),
        ),
        migrations.AddConstraint(
            model_name='actor',
            constraint=models.UniqueConstraint(fields=('workspace', 'account'), name='one_actor_per_account'),
        ),
        migrations.AddConstraint(
            model_name='actor',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('role', 'member'), _negated=True), ('subject_ids__isnull', False), _connector='OR'), name='members_are_limited'),
        ),
    ]
