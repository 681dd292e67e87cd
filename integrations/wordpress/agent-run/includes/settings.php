<?php
/** What an administrator has set. Nothing in a post can change these. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const OPTION   = 'agent_run';
const DEFAULTS = array(
	'gateway'  => '',
	'agent'    => '',
	'site'     => '',
	'secret'   => '',
	'accent'   => '',
	'notice'   => '',
	'popup'    => '',
	'heading'  => '',
	'starters' => '',
);

/** The gateway refuses to start with a shorter one. */
const SHORTEST_SECRET = 16;

function settings(): array {
	return array_merge( DEFAULTS, (array) get_option( OPTION, array() ) );
}

function secret(): string {
	return defined( 'AGENT_RUN_SECRET' ) ? (string) AGENT_RUN_SECRET : settings()['secret'];
}

/** Without the spaces and quotes that a word processor leaves around a value. */
function tidy( string $value ): string {
	return (string) preg_replace( '/^[\s"\'“”„‘’″]+|[\s"\'“”„‘’″]+$/u', '', $value );
}

/** `#rrggbb` or `#rgb`, or nothing. */
function colour( string $value ): string {
	return (string) sanitize_hex_color( '#' . ltrim( tidy( $value ), '#' ) );
}

/** People paste the address of the script or of the builder, too. Null if it is no web address. */
function gateway_url( string $given ): ?string {
	$url = preg_replace( '~(/(agent-run\.js|builder))?/*([?#].*)?$~', '', tidy( $given ), 1 );
	if ( '' === $url ) {
		return '';
	}
	return preg_match( '~^https?://[^/@\s"\'<>]+(/[^\s"\'<>]*)?$~i', $url ) ? esc_url_raw( $url ) : null;
}

/** A field that is wrong keeps its old value, and the others are saved. */
function sanitize_settings( $input ): array {
	$old   = settings();
	$given = array_merge( DEFAULTS, array_filter( (array) $input, 'is_string' ) );

	$gateway = gateway_url( $given['gateway'] );
	if ( null === $gateway ) {
		add_settings_error( OPTION, 'gateway', __( 'The gateway address was not saved. Give a whole web address, such as https://agents.example.com.', 'agent-run' ) );
	}

	$secret = trim( $given['secret'] );
	if ( '' !== $secret && strlen( $secret ) < SHORTEST_SECRET ) {
		add_settings_error( OPTION, 'secret', __( 'The secret was not saved, because it is too short to be the gateway’s. Paste all of it.', 'agent-run' ) );
		$secret = '';
	}

	$accent = colour( $given['accent'] );
	if ( '' === $accent && '' !== trim( $given['accent'] ) ) {
		add_settings_error( OPTION, 'accent', __( 'The colour was not saved. Write it like #3d5bdc.', 'agent-run' ) );
		$accent = $old['accent'];
	}

	$agent = tidy( $given['agent'] );
	if ( $given['popup'] && '' === $agent ) {
		add_settings_error( OPTION, 'popup', __( 'The popup stays off until you name a default agent for it.', 'agent-run' ) );
	}

	return array(
		'gateway'  => $gateway ?? $old['gateway'],
		'agent'    => $agent,
		'site'     => tidy( $given['site'] ),
		// The form never shows the secret, so an empty field means that it stays.
		'secret'   => empty( $given['forget_secret'] ) ? ( $secret ?: $old['secret'] ) : $secret,
		'accent'   => $accent,
		'notice'   => trim( $given['notice'] ),
		'popup'    => $given['popup'] && '' !== $agent ? '1' : '',
		'heading'  => trim( $given['heading'] ),
		'starters' => trim( $given['starters'] ),
	);
}

add_action(
	'admin_init',
	function () {
		register_setting( OPTION, OPTION, array( 'sanitize_callback' => __NAMESPACE__ . '\sanitize_settings' ) );
	}
);
