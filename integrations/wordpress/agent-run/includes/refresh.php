<?php
/**
 * Tells the gateway which pages have changed.
 *
 * A save only notes their addresses. They are sent by a request that nobody waits for: the rest of this one where PHP
 * can end its reply early, or else one from the editor's browser. WP-Cron sends what is left, and tries again.
 */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const REFRESH         = 'agent_run_refresh';
const REFRESH_PROBLEM = 'agent_run_refresh_problem';
/** After an import, one reading of the whole site costs less than a request for each page. */
const MOST_CHANGES = 100;
const WHOLE_SITE   = '*';

/** A post that is split into pages has an address for each. */
function addresses_of( \WP_Post $post ): array {
	$link = get_permalink( $post );
	$urls = array( $link );
	for ( $page = substr_count( $post->post_content, '<!--nextpage-->' ) + 1; $page > 1; $page-- ) {
		$urls[] = false === strpos( $link, '?' ) ? trailingslashit( $link ) . user_trailingslashit( $page, 'single_paged' ) : add_query_arg( 'page', $page, $link );
	}
	return $urls;
}

/** The addresses that this request has changed, each with whether its text is no longer public. */
function noted( ?\WP_Post $post = null, bool $is_withdrawn = false ): array {
	static $urls = array();
	// A draft's address is nobody's business.
	if ( $post && is_connected() && is_post_publicly_viewable( $post ) ) {
		foreach ( addresses_of( $post ) as $url ) {
			$urls[ get_current_blog_id() ][ $url ] = $is_withdrawn;
		}
	}
	return $urls[ get_current_blog_id() ] ?? array();
}

/** The earlier address too, which is the one that a renamed, unpublished or trashed post was read under. */
function note_save( $id, $post, $is_update, $before ): void {
	$is_withdrawn = ! is_post_publicly_viewable( $post ) || '' !== $post->post_password;
	noted( $before, $is_withdrawn );
	noted( $post, $is_withdrawn );
}

function schedule_refresh( int $seconds ): void {
	if ( ! wp_next_scheduled( REFRESH ) ) {
		wp_schedule_single_event( time() + $seconds, REFRESH );
	}
}

/** At the request's end, so that the gateway cannot read a post that is half saved. */
function store_changes(): void {
	if ( ! noted() ) {
		return;
	}
	// Withdrawn pages are always named, since a reading that loses many at once keeps their text for a day.
	$urls = count( noted() + changes() ) > MOST_CHANGES ? array_filter( noted() ) + array( WHOLE_SITE => false ) : noted();
	array_map( __NAMESPACE__ . '\add_note', array_keys( $urls ) );
	schedule_refresh( 0 );
	$finishers = array_filter( array( 'fastcgi_finish_request', 'litespeed_finish_request' ), 'function_exists' );
	if ( $finishers ) {
		reset( $finishers )();
	}
	if ( $finishers || wp_doing_cron() ) {
		send_changes();
	}
}

/** Gives what went wrong, if it is worth another try. */
function send_change( string $url ): ?\WP_Error {
	$reply = wp_remote_post(
		sprintf( '%s/v1/admin/agents/%s/knowledge/refresh', settings()['gateway'], rawurlencode( settings()['agent'] ) ),
		array(
			'timeout'     => 30,
			'redirection' => 0,
			'headers'     => array(
				'Authorization' => 'Bearer ' . editor_token( 'cms', 5 * MINUTE_IN_SECONDS ),
				'Content-Type'  => 'application/json',
			),
			'body'        => WHOLE_SITE === $url ? '{}' : wp_json_encode( array( 'url' => $url ) ),
		)
	);
	if ( is_wp_error( $reply ) ) {
		return $reply;
	}
	$status = wp_remote_retrieve_response_code( $reply );
	$body   = json_decode( wp_remote_retrieve_body( $reply ), true );
	$code   = $body['error']['code'] ?? '';
	// The gateway could not fetch the page, and still has its old text.
	if ( ! empty( $body['isStale'] ) ) {
		return new \WP_Error( 'stale', "$url: " . ( $body['cause'] ?? '' ) );
	}
	// The page is not one that this agent reads, or editors have no part in the agent.
	$is_unwanted = in_array( $code, array( 'not_a_source', 'invalid_request', 'unknown_agent' ), true );
	return $status < 300 || $is_unwanted ? null : new \WP_Error( 'refused', trim( "HTTP $status $code" ) );
}

function send_changes(): void {
	$changes = is_connected() ? changes() : array();
	if ( $changes ) {
		// First, since a host may end this request at any time.
		schedule_refresh( MINUTE_IN_SECONDS );
	}
	foreach ( $changes as $url => $names ) {
		// Another request may be sending them too.
		if ( ! get_option( end( $names ) ) ) {
			continue;
		}
		$problem = send_change( $url );
		if ( ! $problem ) {
			// The note of a save that has come meanwhile stays.
			forget( $names );
			continue;
		}
		set_transient( REFRESH_PROBLEM, $problem->get_error_message(), HOUR_IN_SECONDS );
		// One page that cannot be fetched must not hold up the others.
		if ( 'stale' !== $problem->get_error_code() ) {
			return;
		}
	}
	if ( ! changes() ) {
		delete_transient( REFRESH_PROBLEM );
	}
}

function send_for_browser(): void {
	check_ajax_referer( REFRESH );
	if ( current_user_can( 'edit_posts' ) ) {
		ignore_user_abort( true );
		send_changes();
	}
	wp_die( '', '', 204 );
}

function enqueue_refresh(): void {
	if ( ! is_connected() || ! current_user_can( 'edit_posts' ) ) {
		return;
	}
	$refresh = array(
		'url'   => admin_url( 'admin-ajax.php?action=' . REFRESH . '&_wpnonce=' . wp_create_nonce( REFRESH ), 'relative' ),
		'isDue' => (bool) changes(),
	);
	wp_add_inline_script( 'agent-run-refresh', 'window.agentRunRefresh = ' . wp_json_encode( $refresh, JSON_HEX_TAG ) . ';', 'before' );
	wp_enqueue_script( 'agent-run-refresh' );
}

add_action( 'wp_after_insert_post', __NAMESPACE__ . '\note_save', 10, 4 );
add_action( 'before_delete_post', fn( $id ) => noted( get_post( $id ), true ) );
add_action( 'shutdown', __NAMESPACE__ . '\store_changes', PHP_INT_MAX );
add_action( REFRESH, __NAMESPACE__ . '\send_changes' );
add_action( 'wp_ajax_' . REFRESH, __NAMESPACE__ . '\send_for_browser' );
add_action( 'admin_enqueue_scripts', __NAMESPACE__ . '\enqueue_refresh' );
register_deactivation_hook( PLUGIN, fn() => wp_clear_scheduled_hook( REFRESH ) );
