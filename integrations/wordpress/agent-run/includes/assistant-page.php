<?php
/** Assistant, in the menu: an administrator connects the gateway there, and editors go on to its console. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const ASSISTANT_PAGE = 'agent-run-assistant';
const OPEN_CONSOLE   = 'agent_run_console';

/** Whoever has it decides what the assistant tells every visitor, and reads what visitors leave for the team. */
function editor_capability(): string {
	/** Filters the capability that it takes to open the gateway's console as an editor. */
	return apply_filters( 'agent_run_editor_capability', 'edit_others_pages' );
}

/** Not wp_nonce_url(), which writes "&" for HTML. */
function console_link( string $view ): string {
	$query = array(
		'action'   => OPEN_CONSOLE,
		'view'     => $view,
		'_wpnonce' => wp_create_nonce( OPEN_CONSOLE ),
	);
	return add_query_arg( $query, admin_url( 'admin-post.php' ) );
}

/** The token is made on the click, works once, and travels in the fragment, which reaches no server's log. */
function open_console(): void {
	if ( ! current_user_can( editor_capability() ) || ! is_connected() ) {
		wp_die( esc_html__( 'You cannot edit this site’s assistant.', 'agent-run' ), '', 403 );
	}
	check_admin_referer( OPEN_CONSOLE );
	$user   = wp_get_current_user();
	$claims = array(
		'name'            => $user->display_name,
		'jti'             => wp_generate_uuid4(),
		'console_session' => 8 * HOUR_IN_SECONDS,
	);
	$route  = array(
		'token' => editor_token( (string) $user->ID, MINUTE_IN_SECONDS, $claims ),
		'view'  => 'inbox' === sanitize_key( $_GET['view'] ?? '' ) ? 'inbox' : 'assistant',
		'agent' => settings()['agent'],
	);
	add_filter( 'allowed_redirect_hosts', fn( $hosts ) => array_merge( $hosts, array( wp_parse_url( settings()['gateway'], PHP_URL_HOST ) ) ) );
	wp_safe_redirect( settings()['gateway'] . '/console#' . http_build_query( $route, '', '&' ) );
	exit;
}

function print_connect_form(): void {
	$shows_popup = settings()['popup'] || ! settings()['gateway'];
	?>
	<form method="post" action="options.php" class="card">
		<?php settings_fields( OPTION ); ?>
		<h2><label for="agent-run-code"><?php esc_html_e( 'Connection code', 'agent-run' ); ?></label></h2>
		<p>
			<?php esc_html_e( 'Ask whoever runs your gateway for it. They get it with this command:', 'agent-run' ); ?>
		</p>
		<?php // phpcs:ignore WordPress.WP.CapitalPDangit -- The command is in lower case. ?>
		<p><code>agent-run invite wordpress</code></p>
		<textarea id="agent-run-code" name="agent_run[code]" class="large-text code" rows="4" required spellcheck="false" autocomplete="off" placeholder="agentrun_…"></textarea>
		<p><label><input type="checkbox" name="agent_run[popup]" value="1" <?php checked( $shows_popup ); ?>> <?php esc_html_e( 'Show the assistant on every page, as a button in the corner', 'agent-run' ); ?></label></p>
		<?php submit_button( __( 'Connect', 'agent-run' ) ); ?>
	</form>
	<?php
}

function enqueue_status(): void {
	$assistant = array(
		// For the counts on this page. It cannot be traded for a session.
		'token'    => editor_token( (string) get_current_user_id(), 15 * MINUTE_IN_SECONDS ),
		'editUrl'  => console_link( 'assistant' ),
		'inboxUrl' => console_link( 'inbox' ),
		'popup'    => (bool) settings()['popup'],
		'noindex'  => ! get_option( 'blog_public' ),
		'unsent'   => changes() ? get_transient( REFRESH_PROBLEM ) : false,
	);
	describe_site();
	wp_add_inline_script( 'agent-run-assistant', 'window.agentRunPlugin.assistant = ' . wp_json_encode( $assistant, JSON_HEX_TAG ) . ';', 'before' );
	wp_enqueue_script( 'agent-run-assistant' );
}

function print_assistant_page(): void {
	wp_enqueue_style( 'agent-run-admin' );
	printf( '<div class="wrap agent-run-page"><h1>%s</h1>', esc_html__( 'Assistant', 'agent-run' ) );
	settings_errors( OPTION );
	if ( is_connected() ) {
		enqueue_status();
		echo '<div id="agent-run-test"></div>';
		if ( current_user_can( 'manage_options' ) ) {
			printf( '<details><summary>%s</summary>', esc_html__( 'Connect with a new code', 'agent-run' ) );
			print_connect_form();
			echo '</details>';
		}
	} elseif ( current_user_can( 'manage_options' ) ) {
		print_connect_form();
	} else {
		printf( '<p>%s</p>', esc_html__( 'An administrator must first open this page and paste a connection code.', 'agent-run' ) );
	}
	echo '</div>';
}

/** Only among the plugins, where someone has just activated this one. */
function print_next_step(): void {
	if ( 'plugins' === get_current_screen()->id && ! settings()['gateway'] && current_user_can( 'manage_options' ) ) {
		printf(
			'<div class="notice notice-info"><p><a href="%s">%s</a></p></div>',
			esc_url( admin_url( 'admin.php?page=' . ASSISTANT_PAGE ) ),
			esc_html__( 'Connect agent-run to your gateway', 'agent-run' )
		);
	}
}

add_action(
	'admin_menu',
	fn() => add_menu_page( __( 'Assistant', 'agent-run' ), __( 'Assistant', 'agent-run' ), editor_capability(), ASSISTANT_PAGE, __NAMESPACE__ . '\print_assistant_page', 'dashicons-format-chat', 26 )
);
add_action( 'admin_post_' . OPEN_CONSOLE, __NAMESPACE__ . '\open_console' );
add_action( 'admin_notices', __NAMESPACE__ . '\print_next_step' );
