# Paste this at https://api.slack.com/apps: Create New App, From a manifest. See docs/slack.md.
display_information:
  name: Sodan
  description: Answers questions from company documents. 社内文書をもとに質問に答えます。
features:
  bot_user:
    display_name: Sodan
    always_online: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /policy
      description: Ask about company policy, in private
      usage_hint: How many days a week can I work remotely?
      should_escape: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - commands
      - im:history
      - im:write # to open the DM in which /policy is answered
      - users:read # who is a guest, and the names of people mentioned in a question
      - usergroups:read # who may read a restricted folder
      # To see whether a post arrived when the connection dropped, before sending it again:
      - channels:history
      - groups:history
      - mpim:history
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
  socket_mode_enabled: true
