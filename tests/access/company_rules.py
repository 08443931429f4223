"""What each route's address names. A route that is not listed fails the walk as a person of another company."""

from compliance import models
from tests.access.page_rules import each

PAGES = {
    **each(models.Batch, "batch batch_payments batch_file original summary summary_file withdraw cut_off rules_only"),
    **each(models.Batch, "evidence reconcile release not_paid"),
    **each(models.Payment, "payment comment assign investigate returned link_invoice unlink_invoice"),
    **each(models.Conversation, "transcript ask answer_tool"),
    **each(models.Release, "release_file void_list not_sent"),
    **each(models.Vendor, "vendor set_phone unlist"),
    **each(models.InvoiceFile, "invoice invoice_page invoice_original set_invoice_aside"),
    **each(models.BankFile, "bank_original withdraw_statement"),
    **each(models.BankException, "bank_exception close_exception confirm_exception"),
    **each(models.SetAsideRule, "end_rule"),
    **each(models.SanctionsList, "remove_sanctions"),
    **each(models.Proposal, "proposal_differences sign_proposal decline_proposal"),
    **each(models.User, "change_role deactivate recover"),
    **each(models.Invitation, "revoke_invitation"),
    **each(models.Token, "revoke_token"),
    **each(models.Webhook, "remove_webhook"),
    **each(models.Delivery, "send_again"),
    **each(models.Repeat, "mark_repeat"),
    **each(models.Alert, "dismiss"),
    **each(
        None, "join join_by_sign_on pass_step look_back_file policy_backtest answer_policy"
    ),  # no id: a secret, a word, or a company's own number
}
API = {
    "batch_id": models.Batch,
    "payment_id": models.Payment,
    "release_id": models.Release,
    "document_id": models.InvoiceFile,
    "exception_id": models.BankException,
}
# Where the code looks across companies, or asks in SQL of its own, and what keeps that safe.
ACROSS = {
    "history/group.py": "the group's checks, whose findings quote nothing",
    "dispatch/jobs.py": "workers claim any company's job, and run it within that company",
    "actions/tokens.py": "a token is what says which company is called",
    "actions/roles.py": "the administrator's own companies, and how an account's password was set",
    "models/people.py": "a person's own roles, and which company a link from the sign-in provider is of",
    "models/identities.py": "whether an account may use a password",
    "web/shell.py": "what waits in the viewer's own companies",
    "management/backups.py": "the operator's",
    "management/commands/restore.py": "reads no rows",
    "web/monitoring/health.py": "reads no rows",
    "models/prepared.py": "runs what a query set has written for this company",
    "models/snapshot.py": "reads no rows",
    "models/triggers.py": "reads no rows",
    "models/bulk.py": "stores rows as this company's, and changes rows by their ids",
    "actions/moves.py": "adds to a tally of this company's",
    "actions/budget.py": "changes the rows of a batch that it was given",
    "actions/conversations.py": "changes the row of a conversation that it was given",
    "history/sql.py": "every query starts with own_payments()",
    "history/entries.py": "starts with own_payments()",
    "config/redis_names.py": "reads no rows",
    "history/search.py": "gives ids, which are then fetched as this company's",
}
